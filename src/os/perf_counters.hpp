// Reads the processor's counters for one thread, through perf_event_open.
#pragma once

#include "os/descriptor.hpp"

#include <array>
#include <optional>

namespace clgauge::detail {

inline constexpr std::array counter_names{"cycles", "instructions", "cache misses", "branch misses"};

struct CounterReading {
    std::uint64_t enabled = 0; ///< The thread ran for this many ns.
    std::uint64_t running = 0; ///< The group had the hardware for this many of those ns.
    std::array<std::uint64_t, counter_names.size()> counts{};
};

/// Counts as one group, so that all counters see the same instructions. It includes threads that `thread` starts later.
class CounterGroup {
public:
    explicit CounterGroup(int thread);

    bool is_open() const { return static_cast<bool>(members_.front()); }
    /// Returns the errno with which the counter was refused, or 0.
    int error_of(std::size_t counter) const { return errors_[counter]; }

    std::optional<CounterReading> read() const;

private:
    std::array<KeptDescriptor, counter_names.size()> members_;
    std::array<int, counter_names.size()> errors_{};
};

/// Returns the cause of a refusal, and what to do about it.
std::string describe_counter_error(int error);

/// Returns the ids of this process's threads, with the calling one last.
std::vector<int> own_threads();

} // namespace clgauge::detail
