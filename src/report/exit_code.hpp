// What a run tells its caller.
#pragma once

namespace clgauge::detail::exit_code {
constexpr int ok = 0;
constexpr int failed = 1;
constexpr int bad_usage = 2;
constexpr int regression = 3;
} // namespace clgauge::detail::exit_code
