// What a run tells its caller.
#pragma once

namespace clgauge::detail::exit_code {
constexpr int ok = 0;
constexpr int failed = 1;
constexpr int bad_usage = 2;
constexpr int regression = 3;
constexpr int not_cleared = 4; ///< Nothing was shown to be slower, but that it is could not be ruled out.
} // namespace clgauge::detail::exit_code
