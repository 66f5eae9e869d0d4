// What a run found. Writers know nothing else.
#pragma once

#include "opencl/device_description.hpp"
#include "os/host.hpp"

#include <clgauge/measurements_map.hpp>
#include <clgauge/value.hpp>

#include <array>

namespace clgauge::detail {

enum class Status { passed, failed, expected_failure, crashed, timed_out, skipped, disabled };
inline constexpr std::array status_names{"passed",    "failed",  "expected_failure", "crashed",
                                         "timed_out", "skipped", "disabled"};

inline const char* name_of(Status status) {
    return status_names[static_cast<std::size_t>(status)];
}

inline bool is_failure(Status status) {
    return status == Status::failed || status == Status::crashed || status == Status::timed_out;
}

enum class TimeUnit { ns, us, ms, s };
inline constexpr std::array time_unit_names{"ns", "us", "ms", "s"};

inline long double nanoseconds_in(TimeUnit unit) {
    return std::array{1e0L, 1e3L, 1e6L, 1e9L}[static_cast<std::size_t>(unit)];
}

using Parameters = std::vector<std::pair<std::string, Value>>;

struct TestResult {
    std::string name;
    Status status = Status::passed;
    Parameters parameters;
    std::uint64_t iterations = 0;
    std::vector<std::string> errors;
    std::vector<std::string> infos;
    MeasurementsMap measurements;
    std::optional<std::uint64_t> cold_ns; ///< the wall time of the body's first call
    std::optional<std::uint64_t> bytes;
    std::optional<std::uint64_t> items;
    std::vector<DeviceDescription> devices;
    std::map<std::string, TimeUnit> time_units; ///< by instrument id, for the table and the CSV
    bool whole_program = false;                 ///< from `clgauge run`, whose numbers are of interest however it ended

    /// The unit that was asked for, if the measurement is a time.
    std::optional<TimeUnit> unit_for(const std::string& key, const Measurement& measurement) const {
        const auto asked = time_units.find(key.substr(0, key.find('/')));
        return asked != time_units.end() && measurement.unit() == "ns" ? std::optional{asked->second} : std::nullopt;
    }
};

struct Context {
    std::string version;
    std::string date;
    std::vector<std::string> command;
    Host host;
    std::vector<DeviceDescription> devices; ///< those that a test used
    std::uint64_t seed = 0;
};

} // namespace clgauge::detail
