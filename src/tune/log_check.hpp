// Tells whether a logged search still describes the code, the device and the driver.
#pragma once

#include "tune/objective.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

using TriedPoint = std::pair<Coordinates, Evaluation>;

/// Returns the points that have a value, the best first.
std::vector<const TriedPoint*> ranked_entries(const std::vector<TriedPoint>& entries);

/// Keeps only the latest trial of each point, since one that timed out may have been tried again.
std::vector<Evaluation> latest_of_each_point(const std::vector<Evaluation>& logged);

/// Returns a point's evaluation of that number, counted from 0. It runs the point only if it has not done so yet.
using RunAgain = std::function<Evaluation(const Coordinates&, std::size_t)>;

/// Runs a few points `again`, and names what has changed. It returns "" if nothing has, and "outcome" if none works.
std::string change_since(const std::vector<TriedPoint>& logged, const RunAgain& again);

/// Returns whether the best points' values are further from the log's than noise would take them.
bool have_values_moved(const std::vector<TriedPoint>& logged, const RunAgain& again);

} // namespace clgauge::detail
