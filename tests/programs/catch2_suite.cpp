// A Catch2 suite that knows clgauge only in its last tests.
#include "../support/catch.hpp"
#include "plain_opencl.h"

#include <clgauge/measure.hpp>

#include <csignal>
#include <stdexcept>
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

TEST_CASE("throws", "[.]") {
    SECTION("outer") {
        SECTION("fine") {}
        SECTION("inner") {
            throw std::runtime_error{"no such image"};
        }
    }
    SECTION("last") {
        REQUIRE(std::string{"red"} == "green");
    }
}

TEST_CASE("has a section for some values", "[.]") {
    const int value = GENERATE(1, 2, 3, 4);
    if (value % 2 == 1) {
        SECTION("odd") {
            CHECK(value != 1);
            REQUIRE(value != 3);
        }
    }
}

TEST_CASE("should fail and passes", "[.][!shouldfail]") {
    SECTION("a") {}
    SECTION("b") {}
}

TEST_CASE("should fail and does", "[.][!shouldfail]") {
    SECTION("a") {}
    SECTION("b") {
        FAIL("a known fault");
    }
}

TEST_CASE("may fail and passes", "[.][!mayfail]") {}

#ifdef SKIP
TEST_CASE("skips", "[.]") {
    SECTION("a") {
        SKIP("no such device");
    }
}
#endif

TEST_CASE("crashes", "[.]") {
    static_cast<void>(raise(SIGSEGV));
}

TEST_CASE("hangs", "[.]") {
    pause();
}
