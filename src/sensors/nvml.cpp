// Reads NVIDIA's GPUs through NVML, which is opened at run time.
#include "os/libraries.hpp"
#include "os/strings.hpp"
#include "record/device_description.hpp"
#include "sensors/discovery.hpp"
#include "sensors/throttle.hpp"

#include <array>
#include <dlfcn.h>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

struct Gpu;

struct PciInfo {
    std::array<char, 16> old_id;
    unsigned domain, bus, device, device_id, subsystem_id;
    std::array<char, 32> id;
};

struct FieldValue {
    unsigned field, scope;
    long long timestamp, latency;
    int type, status;
    unsigned value, unused; // NVML has a union here, of which power uses the unsigned member.
};

constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int driver_not_loaded = 9;
constexpr int function_not_found = 13;
constexpr unsigned instant_power = 186;
constexpr int unsigned_type = 1;
constexpr unsigned ampere = 7;

/// The library is never shut down or closed, as a sampler may outlive any owner.
class Nvml {
public:
    Nvml() : library_(dlopen("libnvidia-ml.so.1", RTLD_LAZY)) {
        start_status = library_ != nullptr ? call("nvmlInit_v2") : driver_not_loaded;
        start_status = start_status == success ? call("nvmlDeviceGetCount_v2", &gpu_count) : start_status;
    }

    int start_status = success;
    unsigned gpu_count = 0;

    template <typename... Arguments>
    int call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(system_dlsym()(library_, name));
        return function != nullptr ? function(arguments...) : function_not_found;
    }

    Unmeasured failure(int status) const {
        const auto words = reinterpret_cast<const char* (*)(int)>(system_dlsym()(library_, "nvmlErrorString"));
        return {1, fmt::format("NVML failed: {} ({}). See what nvidia-smi says.",
                               words != nullptr ? words(status) : "error", status)};
    }

    // Each of these three returns NVML's status, and millijoules or milliwatts.
    std::pair<int, double> energy(Gpu* gpu) const {
        unsigned long long value = 0;
        const int status = call("nvmlDeviceGetTotalEnergyConsumption", gpu, &value);
        return {status, static_cast<double>(value)};
    }

    std::pair<int, double> instant(Gpu* gpu) const {
        FieldValue field{instant_power, 0, 0, 0, 0, 0, 0, 0};
        const int status = call("nvmlDeviceGetFieldValues", gpu, 1, &field);
        return {status != success             ? status
                : field.status != success     ? field.status
                : field.type != unsigned_type ? not_supported
                                              : success,
                field.value};
    }

    std::pair<int, double> averaged(Gpu* gpu) const {
        unsigned value = 0;
        const int status = call("nvmlDeviceGetPowerUsage", gpu, &value);
        return {status, value};
    }

private:
    Address library_;
};

void identify(const Nvml& nvml, Gpu* gpu, FoundRail& found) {
    if (PciInfo pci{}; nvml.call("nvmlDeviceGetPciInfo_v3", gpu, &pci) == success) {
        found.pci = pci_address(pci.domain, pci.bus, pci.device, 0);
    }
    if (std::array<char, 97> uuid{}; nvml.call("nvmlDeviceGetUUID", gpu, uuid.data(), 96U) == success) {
        found.uuid = lower_case(uuid.data()).substr(starts_with(uuid.data(), "GPU-") ? 4 : 0);
    }
}

Gpu* gpu_of(const Nvml& nvml, const DeviceDescription& device) {
    for (unsigned index = 0; index < nvml.gpu_count; ++index) {
        FoundRail identity{};
        if (Gpu* gpu = nullptr; nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &gpu) == success) {
            if (identify(nvml, gpu, identity); powers(identity, device)) {
                return gpu;
            }
        }
    }
    return nullptr;
}

FoundRail rail_of(const Nvml& nvml, unsigned index) {
    FoundRail found{{fmt::format("nvidia-{}", index)}, nullptr, "nvml", std::nullopt};
    Gpu* gpu = nullptr;
    if (const int status = nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &gpu); status != success) {
        found.problem = nvml.failure(status).reason;
        return found;
    }
    identify(nvml, gpu, found);
    unsigned architecture = 0; // A library that lacks this call is older than Ampere.
    const int asked = nvml.call("nvmlDeviceGetArchitecture", gpu, &architecture);
    const bool averages = asked == success ? architecture >= ampere : asked != function_not_found;
    // The energy counter is tried first. On some cards instant power sees only a quarter of each period, and since
    // Ampere the averaged power is the mean of a whole second.
    struct Method {
        std::pair<int, double> (Nvml::*read)(Gpu*) const;
        Rail::Quantity quantity;
        Nanoseconds period;
    };
    for (const Method& method :
         {Method{&Nvml::energy, Rail::Quantity::joules, 100ms}, Method{&Nvml::instant, Rail::Quantity::watts, 100ms},
          Method{&Nvml::averaged, Rail::Quantity::watts, averages ? 1000ms : 100ms}}) {
        const int status = (nvml.*method.read)(gpu).first;
        if (status == not_supported || status == function_not_found ||
            (status != success && method.read == &Nvml::instant)) {
            continue;
        }
        found.description = {found.description.name, method.quantity, method.period};
        found.coverage = {"card " + (found.pci.empty() ? found.description.name : found.pci) + "/", Preference::part};
        found.range.least = min_awake_watts;
        found.is_slow = method.quantity == Rail::Quantity::joules;
        found.rail = callback_rail(found.description, [nvml, gpu, read = method.read]() -> Rail::Reading {
            const auto [code, thousandths] = (nvml.*read)(gpu);
            return code == success ? Rail::Reading{thousandths / 1000} : nvml.failure(code);
        });
        return found;
    }
    found.problem = "NVML reports no power for this GPU. On a Jetson, the board's INA3221 rails have it.";
    return found;
}

} // namespace

FoundRails nvml_rails() {
    const Nvml nvml;
    FoundRails rails;
    if (nvml.start_status != success && nvml.start_status != driver_not_loaded) {
        rails.push_back({{"nvidia"}, nullptr, "nvml", std::nullopt, nvml.failure(nvml.start_status).reason});
    }
    for (unsigned index = 0; index < nvml.gpu_count; ++index) {
        rails.push_back(rail_of(nvml, index));
    }
    return rails;
}

std::vector<std::string> throttle_causes(const DeviceDescription& device) {
    if (device.type != "GPU" || (device.pci.empty() && device.uuid.empty())) {
        return {};
    }
    static const Nvml nvml;
    static std::map<DeviceDescription, Gpu*> gpus;
    Gpu* const gpu = (gpus.count(device) != 0 ? gpus[device] : gpus[device] = gpu_of(nvml, device));
    unsigned long long bits = 0;
    if (gpu == nullptr || (nvml.call("nvmlDeviceGetCurrentClocksEventReasons", gpu, &bits) != success &&
                           nvml.call("nvmlDeviceGetCurrentClocksThrottleReasons", gpu, &bits) != success)) {
        return {};
    }
    // The other bits are for idling, and for clocks that the user has set.
    constexpr unsigned long long power_cap = 0x4, slowdown = 0x8, thermal = 0x20 | 0x40, power_brake = 0x80;
    std::vector<std::string> causes;
    for (const auto& [mask, cause] :
         {std::pair{power_cap, "its power limit"}, {thermal, "its temperature"}, {power_brake, "its power supply"}}) {
        if ((bits & mask) != 0) {
            causes.emplace_back(cause);
        }
    }
    if (causes.empty() && (bits & slowdown) != 0) {
        causes.emplace_back("a hardware slowdown");
    }
    return causes;
}

} // namespace clgauge::detail
