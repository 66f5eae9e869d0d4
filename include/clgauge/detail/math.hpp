// The few functions of <cmath> that the headers need. That header would add 6% to the work of compiling a case.
#pragma once

namespace clgauge::detail::math {

// clang-format off
inline bool is_finite(long double value) { return __builtin_isfinite(value) != 0; }
inline long double abs(long double value) { return __builtin_fabsl(value); }
inline long double sqrt(long double value) { return __builtin_sqrtl(value); }
inline long double trunc(long double value) { return __builtin_truncl(value); }
inline double ceil(double value) { return __builtin_ceil(value); }
inline double hypot(double a, double b) { return __builtin_hypot(a, b); }
inline double frexp(double value, int* exponent) { return __builtin_frexp(value, exponent); }
inline double ldexp(double value, int exponent) { return __builtin_ldexp(value, exponent); }
// clang-format on

} // namespace clgauge::detail::math
