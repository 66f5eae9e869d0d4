// Reads a recorded space from a text, through a file.
#pragma once

#include "results/text.hpp"
#include "support/catch.hpp"
#include "tune/replay/recorded_space.hpp"

#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace recorded_files {

using clgauge::detail::DecimalMark;
using clgauge::detail::RecordedSpace;

struct SpaceFile {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("clgauge-" + std::to_string(getpid()) + "-space.csv");

    explicit SpaceFile(const std::string& text) { std::ofstream{path, std::ios::binary} << text; }
    ~SpaceFile() { std::filesystem::remove(path); }
};

inline RecordedSpace space_of(const std::string& text, const std::string& objective = "",
                              DecimalMark mark = DecimalMark::unknown) {
    return clgauge::detail::read_recorded_space(SpaceFile{text}.path, objective, mark);
}

inline std::string refusal_of(const std::string& text, const std::string& objective = "",
                              DecimalMark mark = DecimalMark::unknown) {
    return error_of([&] { space_of(text, objective, mark); });
}

/// Returns a text such as "ms=2.5 at x=16 y=1", for the point that a search of the whole space would choose.
inline std::string winner_of(const std::string& text, const std::string& objective = "") {
    const RecordedSpace recorded = space_of(text, objective);
    std::optional<double> least;
    std::string winner;
    for (const auto& point : recorded.space.listed) {
        const clgauge::detail::Trial trial = recorded.trial_at(point);
        if (trial.value && (!least || trial.cost() < least)) {
            least = trial.cost();
            winner = recorded.objective + "=" + clgauge::detail::value_text(*trial.value) + " at";
            for (std::size_t i = 0; i < point.size(); ++i) {
                const clgauge::detail::Axis& axis = recorded.space.axes[i];
                winner += " " + axis.name + "=" + clgauge::detail::value_text(axis.values[point[i]]);
            }
        }
    }
    return winner;
}

} // namespace recorded_files
