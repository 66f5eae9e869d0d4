// The value of one parameter of a case.
#pragma once

#include <clgauge/detail/lazy.hpp>
#include <clgauge/number.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace clgauge {

class Value {
public:
    /// An integer that fits `std::int64_t` is always held as one.
    using Variant = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

    template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    Value(T value) : value_(from(value)), is_float_(std::is_same_v<T, float>) {}
    Value(std::string text) : value_(std::move(text)) {}
    Value(std::string_view text) : value_(std::string{text}) {}
    Value(const char* text) : value_(std::string{text}) {}

    /// Returns nothing if `T` is another sort of thing, or cannot hold the value. Enums are held as their integers.
    template <typename T>
    std::optional<T> as() const {
        if constexpr (std::is_enum_v<T>) {
            const auto number = as<std::underlying_type_t<T>>();
            return number ? std::optional{static_cast<T>(*number)} : std::nullopt;
        } else if constexpr (std::is_same_v<T, bool> || !std::is_arithmetic_v<T>) {
            const auto* held = std::get_if<std::conditional_t<std::is_same_v<T, bool>, bool, std::string>>(&value_);
            return held != nullptr ? std::optional<T>{*held} : std::nullopt;
        } else {
            const std::optional<Number> held = number();
            const bool fits = held && *held >= std::numeric_limits<T>::lowest() &&
                              *held <= std::numeric_limits<T>::max() && (!std::is_integral_v<T> || held->is_integer());
            return fits ? std::optional{held->as<T>()} : std::nullopt;
        }
    }

    const Variant& variant() const { return value_; }
    /// Returns whether the `double` that it holds was given as a `float`, and so has only a float's digits.
    bool is_float() const { return is_float_; }

    bool operator==(const Value& other) const { return value_ == other.value_; }
    bool operator!=(const Value& other) const { return !(*this == other); }

private:
    template <typename T>
    static Variant from(T value) {
        if constexpr (std::is_enum_v<T>) {
            return from(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::is_same_v<T, bool>) {
            return value;
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<double>(value);
        } else if (Number{value} > std::numeric_limits<std::int64_t>::max()) {
            return static_cast<std::uint64_t>(value);
        } else {
            return static_cast<std::int64_t>(value);
        }
    }

    std::optional<Number> number() const {
        if (const auto* integer = std::get_if<std::int64_t>(&value_)) {
            return *integer;
        }
        if (const auto* large = std::get_if<std::uint64_t>(&value_)) {
            return *large;
        }
        if (const auto* real = std::get_if<double>(&value_)) {
            return *real;
        }
        return std::nullopt;
    }

    Variant value_;
    bool is_float_ = false;
};

} // namespace clgauge
