// Simulates a clock and a power rail, with which the choice is the same on any machine.
#pragma once

#include "adaptive.hpp"

#include <clgauge/instruments/cycle_clock.hpp>
#include <clgauge/rail.hpp>

#include <atomic>
#include <map>

/// A version's cost is the milliseconds that a call adds to the clock, and the watts from then until the next call.
class SimulatedBoard {
public:
    void set_cost(const std::string& version, std::uint32_t cost) {
        const auto found = costs_.find(version);
        if (found == costs_.end()) {
            throw std::invalid_argument{"the board has no version '" + version + "'"};
        }
        found->second = cost;
    }

    /// Returns a version that does the same work, and also moves the clock and the rail.
    Adaptive::Version with_costs(const Adaptive::Version& version) {
        return {version.name, [this, version] {
                    watts_ = costs_.at(version.name);
                    milliseconds_ += watts_;
                    version.run();
                }};
    }

    clgauge::CycleClock clock() const {
        return {[this] { return milliseconds_; }, 64, 1000};
    }

    std::shared_ptr<clgauge::Rail> rail() const {
        return clgauge::callback_rail({"board", clgauge::Rail::Quantity::watts, std::chrono::milliseconds{2}},
                                      [this] { return static_cast<double>(watts_); });
    }

private:
    std::map<std::string, std::uint32_t> costs_{{"cpu", 451}, {"opencl", 88}}; // ROS 2 took these on a Kria board.
    std::uint64_t milliseconds_ = 0;
    std::atomic<std::uint32_t> watts_{1}; // A sampler's thread reads it.
};
