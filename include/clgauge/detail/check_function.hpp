// Holds an implementation's check.
#pragma once

#include <clgauge/check.hpp>

#include <functional>

namespace clgauge::detail {

/// It is a `std::function` that knows `[] { return true; }`, which stands in for a check that is left out.
class CheckFunction : public std::function<Check()> {
public:
    CheckFunction() = default;
    CheckFunction(std::nullptr_t) {}

    template <typename Function, typename = std::enable_if_t<std::is_invocable_r_v<Check, Function&>>>
    CheckFunction(Function check) : CheckFunction(is_constantly_true(check), check) {}

    bool looks_at_anything() const { return *this && !is_placeholder_; }

private:
    template <typename Function>
    CheckFunction(bool is_placeholder, Function& check)
        : std::function<Check()>(std::move(check)), is_placeholder_(is_placeholder) {}

    template <typename Function>
    static bool is_constantly_true([[maybe_unused]] const Function& check) {
        if constexpr (std::is_empty_v<Function> && std::is_same_v<std::invoke_result_t<Function&>, bool>) {
            Function copy = check;
            constexpr bool is_constant = __builtin_constant_p(copy());
            return is_constant && copy();
        } else {
            return false;
        }
    }

    bool is_placeholder_ = false;
};

} // namespace clgauge::detail
