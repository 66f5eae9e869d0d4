// Lists the parts of a calibration, each of which is measured and kept by itself, and gives each its JSON.
#pragma once

#include "device/calibration.hpp"
#include "device/rates.hpp"
#include "os/stored_json.hpp"

#include <cmath>
#include <string>

namespace clgauge::detail {

/// Has the part's `name`, the function to `measure` it, and `for_each_field`.
template <typename Part>
struct CalibrationPart;

template <>
struct CalibrationPart<Calibration> {
    static constexpr const char* name = "calibration";
    static constexpr auto measure = measure_calibration;

    template <typename Visit>
    static void for_each_field(Calibration& part, Visit visit) {
        visit("launch_ns", part.launch);
        visit("empty_event_ns", part.empty_event);
        visit("least_event_ns", part.shortest_event);
        visit("tick_ns", part.tick);
        visit("lengthening_ns", part.lengthening);
        visit("added_event_ns", part.host_bound.added);
        visit("flagged_event_ns", part.host_bound.flagged);
        visit("queued_added_event_ns", part.device_bound.added);
        visit("queued_flagged_event_ns", part.device_bound.flagged);
        visit("profiling_queue_ns", part.host_bound.bare);
        visit("queued_profiling_queue_ns", part.device_bound.bare);
        visit("reading_ns", part.reading);
    }
};

template <>
struct CalibrationPart<TransferCosts> {
    static constexpr const char* name = "transfers";
    static constexpr auto measure = measure_transfers;

    template <typename Visit>
    static void for_each_field(TransferCosts& part, Visit visit) {
        visit("pageable_write_bytes_per_second", part.write.pageable_rate);
        visit("pinned_write_bytes_per_second", part.write.pinned_rate);
        visit("blocking_write_ns", part.write.blocking);
        visit("queued_write_ns", part.write.queued);
        visit("pageable_read_bytes_per_second", part.read.pageable_rate);
        visit("pinned_read_bytes_per_second", part.read.pinned_rate);
        visit("blocking_read_ns", part.read.blocking);
        visit("queued_read_ns", part.read.queued);
        visit("wait_ns", part.wait);
        visit("timed_wait_ns", part.timed_wait);
    }
};

template <>
struct CalibrationPart<PeakBandwidth> {
    static constexpr const char* name = "bandwidth";
    static constexpr auto measure = measure_bandwidth;

    template <typename Visit>
    static void for_each_field(PeakBandwidth& part, Visit visit) {
        visit("bytes_per_second", part.bytes_per_second);
    }
};

template <>
struct CalibrationPart<PeakArithmetic> {
    static constexpr const char* name = "arithmetic";
    static constexpr auto measure = measure_arithmetic;

    template <typename Visit>
    static void for_each_field(PeakArithmetic& part, Visit visit) {
        visit("flops_per_second", part.flops_per_second);
    }
};

/// Calls `visit` with an empty value of each part.
template <typename Visit>
void for_each_calibration_part(Visit visit) {
    visit(Calibration{});
    visit(TransferCosts{});
    visit(PeakBandwidth{});
    visit(PeakArithmetic{});
}

template <typename Part>
std::string calibration_json(Part part) {
    StoredJson json;
    CalibrationPart<Part>::for_each_field(part,
                                          [&](const char* name, double value) { json[name] = std::round(value); });
    return json.dump();
}

/// Throws `Error`.
template <typename Part>
Part calibration_from_json(const std::string& text) {
    const StoredJson json = StoredJson::parse(text, nullptr, false);
    Part part;
    CalibrationPart<Part>::for_each_field(part, [&](const std::string& name, double& value) {
        value = json.contains(name) && json[name].is_number() ? json[name].get<double>() : -1;
        const bool is_rate = name.find("_per_second") != std::string::npos;
        if (!(is_rate ? value > 0 && value < 1e20 : value >= 0 && value < 1e10)) {
            throw Error{"its '" + name + "' is no " + (is_rate ? "rate" : "time")};
        }
    });
    return part;
}

} // namespace clgauge::detail
