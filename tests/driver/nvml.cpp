// Stands in for libnvidia-ml: two GPUs that draw 200 and 70 W. The first is the test driver's device 0.
// TEST_NVML=jetson supports no reading, and TEST_NVML=none has no GPU. With pascal, ampere and instant there is no
// counter, and the last has the field of instant power. Numbers and offsets are those of nvml.h.
// With TEST_NVML=hot they are throttled, and with all_bits their counters are all ones.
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
    *millijoules = is("all_bits") ? ~0ULL : clgauge::detail::steady_ns() / 100'000'000 * *gpu * 100;
    return is("jetson") || is("pascal") || is("ampere") || is("instant") ? not_supported : 0;
}

int nvmlDeviceGetArchitecture(const unsigned* /*gpu*/, unsigned* architecture) {
    *architecture = is("pascal") ? 4 : 7;
    return 0;
}

/// The second GPU is at 0001:02:03.0, unless TEST_NVML=by_address puts it where the test driver's device 0 is.
int nvmlDeviceGetPciInfo_v3(const unsigned* gpu, char* info) {
    const auto address = is("by_address") ? std::array<unsigned, 3>{0, 3, 0} : std::array<unsigned, 3>{1, 2, 3};
    std::memset(info, 0, 68);
    std::memcpy(info + 16, address.data(), sizeof address);
    return gpu == watts.data() ? not_supported : 0;
}

/// Instant power reads 1 W more than the mean.
int nvmlDeviceGetFieldValues(const unsigned* gpu, int /*count*/, unsigned* field) {
    const bool is_known = is("instant") && field[0] == 186 && field[1] == 0;
    const std::array<unsigned, 4> type_status_and_value{1, is_known ? 0U : not_supported, (*gpu + 1) * 1000, 0};
    std::memcpy(field + 6, type_status_and_value.data(), sizeof type_status_and_value);
    return 0;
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
