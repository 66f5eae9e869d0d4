// Prints each frame's times and each stage's use of the device, from what the Session measured.
#pragma once

#include "pipeline.hpp"

#include <clgauge/measurements_map.hpp>

#include <chrono>
#include <fmt/format.h>

/// Returns each frame's sum over the stages, in ms. It is empty after a long run, which keeps no single samples.
inline std::vector<double> frame_totals(const clgauge::MeasurementsMap& measured, const char* suffix,
                                        std::size_t frames) {
    std::vector<double> totals(frames);
    for (const char* stage : stage_names) {
        const clgauge::Measurement* const times = measured.find(fmt::format("Frame/{}{}", stage, suffix));
        if (times == nullptr || times->raw().size() != frames) {
            return {};
        }
        for (std::size_t frame = 0; frame < frames; ++frame) {
            totals[frame] += times->raw()[frame].as<double>() / 1e6;
        }
    }
    return totals;
}

inline void print_frames(const clgauge::MeasurementsMap& measured, std::size_t frames) {
    const std::vector<double> host = frame_totals(measured, "", frames);
    const std::vector<double> device = frame_totals(measured, " [device]", frames);
    if (host.empty() || device.empty()) {
        return;
    }
    const std::vector<clgauge::Number>& latency = measured.at("Frame/latency").raw();
    fmt::print("frame         host       device      latency\n");
    for (std::size_t frame = 0; frame < frames; ++frame) {
        fmt::print("{:5} {:9.3f} ms {:9.3f} ms {:9.3f} ms\n", frame, host[frame], device[frame],
                   latency.at(frame).as<double>() / 1e6);
    }
}

/// A stage's use is the share of `elapsed` in which the device ran it. The stage with the most sets the frame rate.
inline void print_use(const clgauge::MeasurementsMap& measured, std::chrono::duration<double, std::nano> elapsed) {
    for (const char* stage : stage_names) {
        if (const clgauge::Measurement* const device = measured.find(fmt::format("Frame/{} [device]", stage))) {
            fmt::print("use of {:8} {:5.1f}%\n", stage, 100 * device->sum().as<double>() / elapsed.count());
        }
    }
}
