// Holds the steps and messages that the readers of all kinds of recorded space share.
#pragma once

#include "tune/replay/recorded_space.hpp"

namespace clgauge::detail {

inline constexpr std::size_t max_recorded_parameters = 64;

/// Sorts the values and joins equal ones. `rows` holds indices into `values`, which become indices into the axis.
Axis sorted_axis(const std::string& name, const std::vector<Value>& values, std::vector<std::uint32_t>& rows);

/// Makes the space list and allow just the points of `recorded.values`.
void list_points(RecordedSpace& recorded);

std::vector<std::string> names_of_axes(const Space& space);

/// Returns a text such as "'a', 'b' and 3 more".
std::string names_text(const std::vector<std::string>& names, std::size_t most = 12);

/// Returns the cause for refusing a file of clgauge's that has the trials of both these tests.
std::string several_searches_text(const std::string& one, const std::string& other);

/// Throws `Error`.
[[noreturn]] void refuse_recording(const std::string& path, const std::string& cause);

} // namespace clgauge::detail
