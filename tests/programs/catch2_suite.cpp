// A Catch2 suite that knows clgauge only in its last tests.
#include "../support/catch.hpp"
#include "plain_opencl.h"

#include <clgauge/measure.hpp>

#include <csignal>
#include <unistd.h>

namespace {

void launch(const char* name) {
    static const Device device = open_device();
    clEnqueueTask(device.queue, named_kernel(device, name), 0, nullptr, nullptr);
}

} // namespace

TEST_CASE("sections") {
    launch("shared_1");
    SECTION("a") {
        launch("k_10");
    }
    SECTION("b") {
        SECTION("deep") {
            launch("k_20");
        }
    }
}

TEST_CASE("generated") {
    launch(GENERATE("k_1", "k_2"));
}

TEST_CASE("measured") {
    SECTION("inner") {
        CHECK(clgauge::measure("launch", [] { launch("k_7"); }).at("OpenCLTimer/k_7").median() == 7);
    }
}

TEST_CASE("wrong", "[.]") {
    clgauge::measure("launch", [] {});
    FAIL("wrong pixel");
}

TEST_CASE("crashes", "[.]") {
    static_cast<void>(raise(SIGSEGV));
}

TEST_CASE("hangs", "[.]") {
    pause();
}
