// Picks the winner of a noisy search. Some runs rank the finalists, and fresh ones then put the leader to the test.
#pragma once

#include "os/steady_time.hpp"
#include "results/search_record.hpp"
#include "tune/space.hpp"

#include <optional>
#include <string>

namespace clgauge::detail {

struct FinalsSetup {
    std::vector<Coordinates> ranked;    ///< These are the points that worked, the best first.
    std::optional<Coordinates> untuned; ///< This is the default point, if it worked.
    std::optional<Coordinates> preset;  ///< This is an earlier search's winner.
    bool has_slow_trials = false;
    bool guards_wall_time = false;  ///< A point with clearly more wall time than the default is ruled out.
    Nanoseconds paired_test_time{}; ///< A close paired test is not drawn out past this.
    std::uint64_t seed = 0;
    std::function<Trial(const Coordinates&, const std::string& stage)> measure;
    /// If trials share a process, this makes the next one start a new process.
    std::function<void()> replace_process;
};

/// Fills in the record's `finalists`, `best`, `untuned`, `speed_up` and `kept_preset`.
void run_finals(const FinalsSetup& setup, SearchRecord& record);

} // namespace clgauge::detail
