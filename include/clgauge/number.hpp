// A number that stays exact when it is a 64-bit integer.
#pragma once

#include <clgauge/detail/math.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace clgauge {

static_assert(std::numeric_limits<long double>::digits >= 64, "long double must hold every 64-bit integer");

class Number {
public:
    template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    constexpr Number(T value) : value_(static_cast<long double>(value)) {}

    constexpr operator long double() const { return value_; }

    /// Returns whether it is whole and fits `std::int64_t` or `std::uint64_t`.
    bool is_integer() const {
        return value_ == detail::math::trunc(value_) && value_ >= std::numeric_limits<std::int64_t>::min() &&
               value_ <= std::numeric_limits<std::uint64_t>::max();
    }

    template <typename T>
    constexpr T as() const {
        return static_cast<T>(value_);
    }

private:
    long double value_;
};

} // namespace clgauge
