// Stores calibrations as JSON files, one for each host, device and driver.
#include "device/calibration_store.hpp"

#include "opencl/recorder.hpp"
#include "opencl/windows.hpp"
#include "os/host.hpp"
#include "os/input_file.hpp"
#include "os/output_file.hpp"
#include "os/stable_hash.hpp"
#include "os/stored_json.hpp"
#include "os/this_process.hpp"
#include "record/region_tap.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// A machine's load and settings change, so an unlucky calibration must not last.
constexpr std::chrono::hours max_cache_age{7 * 24};

template <typename AnyCalibration, typename Visit>
void for_each_field(AnyCalibration& calibration, Visit visit) {
    visit("launch_ns", calibration.launch);
    visit("empty_event_ns", calibration.empty_event);
    visit("least_event_ns", calibration.shortest_event);
    visit("tick_ns", calibration.tick);
    visit("lengthening_ns", calibration.lengthening);
    visit("added_event_ns", calibration.host_bound.added);
    visit("flagged_event_ns", calibration.host_bound.flagged);
    visit("queued_added_event_ns", calibration.device_bound.added);
    visit("queued_flagged_event_ns", calibration.device_bound.flagged);
    visit("profiling_queue_ns", calibration.host_bound.bare);
    visit("queued_profiling_queue_ns", calibration.device_bound.bare);
    visit("reading_ns", calibration.reading);
}

struct CalibrationStore {
    std::mutex mutex;
    std::map<DeviceDescription, CalibrationOrNot> known;
    std::function<Calibration(const DeviceDescription&)> calibrator;
};

CalibrationStore& calibration_store() {
    static auto* const instance = new CalibrationStore; // It is never freed, as a static Session may outlive it.
    return *instance;
}

/// Returns an empty path if the user has no cache folder.
std::filesystem::path cache_file_of(const DeviceDescription& device) {
    const std::filesystem::path named = environment_variable("XDG_CACHE_HOME").value_or("");
    const std::filesystem::path home = environment_variable("HOME").value_or("");
    const std::filesystem::path folder = named.is_absolute() ? named : home / ".cache";
    return folder.is_absolute() ? folder / "clgauge" / ("calibration-" + calibration_id(device) + ".json") : "";
}

std::optional<Calibration> cached_calibration(const DeviceDescription& device) {
    try {
        const std::filesystem::path path = cache_file_of(device);
        const auto age = std::filesystem::file_time_type::clock::now() - std::filesystem::last_write_time(path);
        return age < max_cache_age ? std::optional{calibration_from_json(read_file(path, 4096))} : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt; // The caller measures it anew.
    }
}

void write_to_cache(const DeviceDescription& device, const Calibration& calibration) {
    try {
        const std::filesystem::path path = cache_file_of(device);
        std::filesystem::create_directories(path.parent_path());
        OutputFile{path}.replace(calibration_json(calibration) + "\n");
    } catch (const std::runtime_error&) {
        // The next process measures it again.
    }
}

Calibration measure_here(const DeviceDescription& device, WhileMeasuring choice) {
    // Windows that want only regions do not count: a trace stays open between cases, and no wall clock runs then.
    Windows* const windows = Windows::if_created();
    const bool is_measuring =
        is_under_clgauge_run() ||
        (windows != nullptr && windows->any_wants(wants::commands | wants::calls, wants::regions));
    if (is_measuring && choice == WhileMeasuring::refuse) {
        throw Unavailable{"that would have disturbed what was still being measured"};
    }
    if (Recorder::instance().is_exiting()) {
        throw Unavailable{"the program was already exiting"};
    }
    return measure_calibration(device);
}

} // namespace

CalibrationOrNot calibration_of(const DeviceDescription& device, WhileMeasuring choice) {
    CalibrationStore& store = calibration_store();
    const std::lock_guard guard{store.mutex};
    if (const auto known = store.known.find(device); known != store.known.end()) {
        return known->second;
    }
    try {
        std::optional<Calibration> calibration = cached_calibration(device);
        if (!calibration) {
            calibration = store.calibrator ? store.calibrator(device) : measure_here(device, choice);
            write_to_cache(device, *calibration);
        }
        return store.known[device] = *calibration;
    } catch (const Unavailable& reason) {
        return NoCalibration{fmt::format("{} was not calibrated, as {}. Run 'clgauge devices --calibrate' first.",
                                         device.name, reason.what())};
    } catch (const Error& error) {
        return store.known[device] = NoCalibration{fmt::format("cannot calibrate {}: {}", device.name, error.what())};
    }
}

void store_calibration(const DeviceDescription& device, const Calibration& calibration) {
    const std::lock_guard guard{calibration_store().mutex};
    calibration_store().known[device] = calibration;
    write_to_cache(device, calibration);
}

void set_calibrator(std::function<Calibration(const DeviceDescription&)> calibrator) {
    const std::lock_guard guard{calibration_store().mutex};
    calibration_store().calibrator = std::move(calibrator);
}

std::string calibration_id(const DeviceDescription& device) {
    const Host host = describe_host();
    return StableHash{}
        .add(fmt::format("{}\n{}\n{}\n{}\n{}", host.name, host.processor, device.platform, device.name, device.driver))
        .text();
}

std::string calibration_json(const Calibration& calibration) {
    StoredJson json;
    for_each_field(calibration, [&](const char* name, double ns) { json[name] = std::round(ns); });
    return json.dump();
}

Calibration calibration_from_json(const std::string& text) {
    const StoredJson json = StoredJson::parse(text, nullptr, false);
    Calibration calibration;
    for_each_field(calibration, [&](const char* name, double& ns) {
        const bool is_there = json.contains(name) && json[name].is_number();
        if (ns = is_there ? json[name].get<double>() : -1; !(ns >= 0 && ns < 1e10)) {
            throw Error{fmt::format("its '{}' is no time", name)};
        }
    });
    return calibration;
}

} // namespace clgauge::detail
