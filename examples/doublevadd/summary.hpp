// Prints each iteration's latency, the missed deadlines and the speed-up, from what the Session measured.
#pragma once

#include <clgauge/measurements_map.hpp>

#include <fmt/format.h>

/// `versions` names the one that each iteration ran.
inline void print_summary(const clgauge::MeasurementsMap& measured, const std::vector<std::string>& versions) {
    const clgauge::Measurement* const latency = measured.find("Frame/latency");
    if (latency == nullptr) {
        return; // This happens if --instruments leaves out region_timer.
    }
    if (latency->raw().size() == versions.size()) { // A long run keeps only its statistics.
        fmt::print("iteration  version     latency\n");
        for (std::size_t i = 0; i < versions.size(); ++i) {
            fmt::print("{:9}  {:7} {:8.3f} ms\n", i, versions[i], latency->raw()[i].as<double>() / 1e6);
        }
    }
    fmt::print("latency: max {:.3f} ms, mean {:.3f} ms, RMS {:.3f} ms\n", latency->max().as<double>() / 1e6,
               latency->mean() / 1e6, latency->rms() / 1e6);
    if (const clgauge::Measurement* const missed = measured.find("Frame/[missed]")) {
        fmt::print("deadline: {} of {} missed\n", missed->sum().as<std::uint64_t>(), latency->count());
    }
    const clgauge::Measurement* const cpu = measured.find("Frame/cpu");
    const clgauge::Measurement* const opencl = measured.find("Frame/opencl");
    if (cpu != nullptr && opencl != nullptr) {
        fmt::print("speed-up of opencl over cpu: {:.3g}x\n",
                   cpu->median().as<double>() / opencl->median().as<double>());
    }
}
