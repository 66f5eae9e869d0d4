// The processor's counters for one thread, through perf_event_open.
#pragma once

#include "os/descriptor.hpp"

#include <array>
#include <optional>

namespace clgauge::detail {

inline constexpr std::array counter_names{"cycles", "instructions", "cache misses", "branch misses"};

struct CounterReading {
    std::uint64_t enabled = 0; ///< ns for which the thread ran
    std::uint64_t running = 0; ///< the part of them for which the group had the hardware
    std::array<std::uint64_t, counter_names.size()> counts{};
};

/// They count as one group, so that all see the same instructions. Threads that the thread starts later are included.
class CounterGroup {
public:
    explicit CounterGroup(int thread);

    bool is_open() const { return static_cast<bool>(members_.front()); }
    /// The errno with which the counter was refused, or 0.
    int error_of(std::size_t counter) const { return errors_[counter]; }

    std::optional<CounterReading> read() const;

private:
    std::array<Descriptor, counter_names.size()> members_;
    std::array<int, counter_names.size()> errors_{};
};

/// The cause of a refusal, and the way out.
std::string describe_counter_error(int error);

/// This process's, with the calling one last.
std::vector<int> own_threads();

} // namespace clgauge::detail
