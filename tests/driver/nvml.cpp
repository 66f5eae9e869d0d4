// Stands in for libnvidia-ml: two GPUs that draw 200 and 70 W. The first is the test driver's device 0.
// TEST_NVML=jetson supports no reading, TEST_NVML=pascal no counter, and TEST_NVML=none has no GPU.
// With TEST_NVML=hot they are throttled.
#include "os/steady_time.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

constexpr int not_supported = 3;
std::array<unsigned, 2> watts{200, 70};

bool is(const std::string& kind) {
    const char* const chosen = std::getenv("TEST_NVML");
    return chosen != nullptr && chosen == kind;
}

} // namespace

extern "C" {

int nvmlInit_v2() {
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
    *count = is("none") ? 0 : is("jetson") ? 1 : 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, unsigned** gpu) {
    *gpu = &watts.at(index);
    return 0;
}

int nvmlDeviceGetUUID(const unsigned* gpu, char* text, unsigned size) {
    std::strncpy(text, gpu == watts.data() ? "GPU-00010203-0405-0607-0809-0A0B0C0D0E0F" : "GPU-ffffffff", size);
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(const unsigned* gpu, unsigned long long* millijoules) {
    *millijoules = clgauge::detail::steady_ns() / 100'000'000 * *gpu * 100;
    return is("jetson") || is("pascal") ? not_supported : 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const unsigned* /*gpu*/, unsigned long long* reasons) {
    *reasons = is("hot") ? 0x48 : 0x1;
    return 0;
}

int nvmlDeviceGetPowerUsage(const unsigned* gpu, unsigned* milliwatts) {
    *milliwatts = *gpu * 1000;
    return is("jetson") ? not_supported : 0;
}
}
