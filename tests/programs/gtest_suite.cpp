// A GoogleTest suite that knows clgauge only in one test.
#include "plain_opencl.h"

#include <clgauge/measure.hpp>

#include <gtest/gtest.h>

namespace {

const Device& device() {
    static const Device shared = open_device();
    return shared;
}

void launch(const char* name, cl_event gate = nullptr) {
    clEnqueueTask(device().queue, named_kernel(device(), name), gate != nullptr ? 1 : 0,
                  gate != nullptr ? &gate : nullptr, nullptr);
}

class Sized : public testing::TestWithParam<const char*> {};

} // namespace

TEST_P(Sized, Launch) {
    launch(GetParam());
}
INSTANTIATE_TEST_SUITE_P(All, Sized, testing::Values("k_1", "k_2"));

TEST(Plain, Measured) {
    EXPECT_EQ(clgauge::measure("launch", [] { launch("k_7"); }).at("OpenCLTimer/k_7").median(), 7);
}

TEST(Plain, Skipped) {
    GTEST_SKIP();
}

TEST(Plain, DISABLED_Rejected) {
    clgauge::measure("launch", [] { launch("reject_1"); });
}

TEST(Plain, DISABLED_LeavesAGateOpen) {
    launch("k_1", clCreateUserEvent(device().context, nullptr));
}

TEST(Plain, DISABLED_FollowsTheGate) {
    clgauge::measure("nothing", [] {});
}
