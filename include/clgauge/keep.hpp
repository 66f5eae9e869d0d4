// Stops the optimiser from removing work whose result nothing reads.
#pragma once

#include <memory>
#include <type_traits>

namespace clgauge {

/// The compiler must compute `value`, and assume that it, and all that it points to, is then read. It must also assume
/// that a variable is changed, so `keep(input)` stops a constant from being folded.
template <typename T>
[[gnu::always_inline]] inline void keep(T&& value) {
    using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
    constexpr bool is_variable = std::is_same_v<T, Plain&>;
    if constexpr (std::is_integral_v<Plain> || std::is_pointer_v<Plain> || std::is_same_v<Plain, float> ||
                  std::is_same_v<Plain, double>) {
        if constexpr (is_variable) {
            asm volatile("" : "+r"(value) : : "memory");
        } else {
            asm volatile("" : : "r"(value) : "memory");
        }
    } else {
        asm volatile("" : : "r"(std::addressof(value)) : "memory");
    }
}

} // namespace clgauge
