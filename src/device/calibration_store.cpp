// Stores calibrations as JSON files, one for each part, host, device and driver.
#include "device/calibration_store.hpp"

#include "device/calibration_parts.hpp"
#include "opencl/recorder.hpp"
#include "opencl/windows.hpp"
#include "os/host.hpp"
#include "os/input_file.hpp"
#include "os/output_file.hpp"
#include "os/stable_hash.hpp"
#include "os/this_process.hpp"
#include "record/region_tap.hpp"

#include <any>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// A machine's load and settings change, so an unlucky calibration must not last.
constexpr std::chrono::hours max_cache_age{7 * 24};

struct CalibrationStore {
    std::mutex mutex;
    /// It holds what `calibration_of` returned, by device and part.
    std::map<DeviceDescription, std::map<std::string, std::any>> known;
    Calibrator calibrator;
};

CalibrationStore& calibration_store() {
    static auto* const instance = new CalibrationStore; // It is never freed, as a static Session may outlive it.
    return *instance;
}

/// Returns an empty path if the user has no cache folder.
std::filesystem::path cache_file_of(const DeviceDescription& device, const char* part) {
    const std::filesystem::path named = environment_variable("XDG_CACHE_HOME").value_or("");
    const std::filesystem::path home = environment_variable("HOME").value_or("");
    const std::filesystem::path folder = named.is_absolute() ? named : home / ".cache";
    return folder.is_absolute() ? folder / "clgauge" / fmt::format("{}-{}.json", part, calibration_id(device)) : "";
}

template <typename Part>
std::optional<Part> cached_calibration(const DeviceDescription& device) {
    try {
        const std::filesystem::path path = cache_file_of(device, CalibrationPart<Part>::name);
        const auto age = std::filesystem::file_time_type::clock::now() - std::filesystem::last_write_time(path);
        return age < max_cache_age ? std::optional{calibration_from_json<Part>(read_file(path, 4096))} : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt; // The caller measures it anew.
    }
}

template <typename Part>
Part measure_here(const DeviceDescription& device, WhileMeasuring choice) {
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
    return CalibrationPart<Part>::measure(device);
}

} // namespace

template <typename Part>
std::variant<Part, NoCalibration> calibration_of(const DeviceDescription& device, WhileMeasuring choice) {
    using PartOrNot = std::variant<Part, NoCalibration>;
    const char* const name = CalibrationPart<Part>::name;
    CalibrationStore& store = calibration_store();
    const std::lock_guard guard{store.mutex};
    std::any& known = store.known[device][name];
    if (known.has_value()) {
        return std::any_cast<PartOrNot>(known);
    }
    try {
        std::optional<Part> part = cached_calibration<Part>(device);
        if (!part) {
            part = store.calibrator ? calibration_from_json<Part>(store.calibrator(device, name))
                                    : measure_here<Part>(device, choice);
            cache_calibration(device, name, calibration_json(*part));
        }
        return known.emplace<PartOrNot>(*part);
    } catch (const Unavailable& reason) {
        return NoCalibration{fmt::format("{} was not calibrated, as {}. Run 'clgauge devices --calibrate' first.",
                                         device.name, reason.what())};
    } catch (const Error& error) {
        return known.emplace<PartOrNot>(
            NoCalibration{fmt::format("cannot calibrate {}: {}", device.name, error.what())});
    }
}

template CalibrationOrNot calibration_of(const DeviceDescription&, WhileMeasuring);
template std::variant<TransferCosts, NoCalibration> calibration_of(const DeviceDescription&, WhileMeasuring);
template std::variant<PeakBandwidth, NoCalibration> calibration_of(const DeviceDescription&, WhileMeasuring);
template std::variant<PeakArithmetic, NoCalibration> calibration_of(const DeviceDescription&, WhileMeasuring);

void cache_calibration(const DeviceDescription& device, const char* part, const std::string& json) {
    try {
        const std::filesystem::path path = cache_file_of(device, part);
        std::filesystem::create_directories(path.parent_path());
        OutputFile{path}.replace(json + "\n");
    } catch (const std::runtime_error&) {
        // The next process measures it again.
    }
}

void set_calibrator(Calibrator calibrator) {
    const std::lock_guard guard{calibration_store().mutex};
    calibration_store().calibrator = std::move(calibrator);
}

std::string calibration_id(const DeviceDescription& device) {
    const Host host = describe_host();
    return StableHash{}
        .add(fmt::format("{}\n{}\n{}\n{}\n{}", host.name, host.processor, device.platform, device.name, device.driver))
        .text();
}

} // namespace clgauge::detail
