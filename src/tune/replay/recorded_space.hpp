// Reads a space whose points have been measured, from a CSV file, a cache of Kernel Tuner or a T4 results file.
#pragma once

#include "options/tune_options.hpp"
#include "results/search_record.hpp"
#include "tune/space.hpp"

#include <map>

namespace clgauge::detail {

struct RecordedFailure {
    Invalidity invalidity = Invalidity::runtime;
    std::string reason = "it is recorded as failed";
};

struct RecordedSpace {
    Space space; ///< Its points are listed.
    std::string objective;
    std::string unit; ///< It is empty unless the file states it apart from the objective's name.
    bool more_is_better = false;
    std::map<Coordinates, std::optional<double>> values; ///< A point that failed has no value.
    std::map<Coordinates, RecordedFailure> failures;     ///< It has the points whose failure the file explains.
    std::vector<std::string> remarks;                    ///< These sentences say what was left out or joined.

    /// The trial does not name its point.
    Trial trial_at(const Coordinates& point) const;

    /// Says which measurement was taken, which way is better, and which are the parameters.
    std::string description() const;
};

/// `objective` is the text of `--objective`. If it is empty, the file must leave no doubt. Throws `Error` with the
/// place and the cause.
RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark);

} // namespace clgauge::detail
