// Lists the reasons for which sampling ends.
#pragma once

#include <array>

namespace clgauge::detail {

enum class StopReason { iterations, precision, max_time, empty_body };
inline constexpr std::array stop_reason_names{"iterations", "precision", "max_time", "empty_body"};

} // namespace clgauge::detail
