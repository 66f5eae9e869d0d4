// Declares the rules. Each takes its waste out of a model, and says what it found.
#pragma once

#include "diagnose/advice/process_runs.hpp"

namespace clgauge::detail {

/// Counts the moves that a rule has changed.
struct Waste {
    RunAndLoop count;
    double bytes = 0;
    double servable = 0; ///< A pool or a cache could answer this many of the calls, if that turns out to be safe.
    std::map<StackId, double> stacks;
    std::string message;

    void add(const Move& move) {
        count.add(move, 1);
        bytes += move.weight * static_cast<double>(move.step->bytes);
        add_site(move);
    }
    void add_site(const Move& move) { stacks[move.step->origin.stack] += move.weight; }

    /// Returns a text such as "69 buffers are made in each repeat". `one` and `many` are what follows the number.
    std::string how_often(const ProcessRuns& runs, const std::string& one, const std::string& many) const;
    bool is_in_opencv(const ProcessRuns& runs) const {
        return std::any_of(stacks.begin(), stacks.end(),
                           [&](const auto& each) { return runs.steps->places.at(each.first).is_in_opencv; });
    }
    /// Returns the mean size as a text.
    std::string size_text() const;
};

using Mend = Waste (*)(Model& model, const ProcessRuns& runs);

Waste mend_buffer_churn(Model& model, const ProcessRuns& runs);
Waste mend_repeated_builds(Model& model, const ProcessRuns& runs);
Waste mend_repeated_set_up(Model& model, const ProcessRuns& runs);

// The others find nothing without the device's costs.
Waste mend_repeated_uploads(Model& model, const ProcessRuns& runs);
Waste mend_round_trips(Model& model, const ProcessRuns& runs);
Waste mend_small_transfers(Model& model, const ProcessRuns& runs);
Waste mend_pageable_transfers(Model& model, const ProcessRuns& runs);
Waste mend_needless_waits(Model& model, const ProcessRuns& runs);
Waste mend_short_launches(Model& model, const ProcessRuns& runs);

/// Such a program's waits are left alone, as no call shows what its threads hand to each other.
bool has_threads_side_by_side(const Model& model);

// These two change the slowest kernel that they apply to. They make it as fast as it could possibly get.
Waste mend_small_grid(Model& model, const ProcessRuns& runs);
Waste mend_register_spill(Model& model, const ProcessRuns& runs);

/// The host's code between two calls goes away with one of them only if it is about as short as a call.
inline void drop_short_gap(Move& move, double cost_of_call) {
    move.gap = move.gap < 4 * cost_of_call ? 0 : move.gap;
}

} // namespace clgauge::detail
