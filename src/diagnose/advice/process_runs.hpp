// Holds what the runs of `clgauge advise` have shown of one process.
#pragma once

#include "diagnose/advice/model.hpp"
#include "record/progress.hpp"

#include <memory>

namespace clgauge::detail {

struct ProcessRuns {
    // These are of the run in which every command was timed.
    std::shared_ptr<const Steps> steps;
    std::uint64_t calls = 0;
    double wall_ns = 0; ///< It is that of the plain runs, once there are any.
    std::optional<LoopSpan> loop = {};
    std::map<std::pair<std::string, Shape>, KernelResources> kernels = {};

    // These are of the device that did the most.
    std::string device_type = {};
    std::optional<DeviceCosts> costs = {}; ///< It is empty unless the device is calibrated and its commands have times.

    std::shared_ptr<const Steps> inspected = {};
    std::map<Experiment, std::vector<Progress>> progress = {};

    const Steps::Place& place_of(const Step& step) const { return steps->places.at(step.origin.stack); }
};

} // namespace clgauge::detail
