// Checks a range of numbers against a reference.
#pragma once

#include <clgauge/detail/math.hpp>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <string>
#include <type_traits>

namespace clgauge {

struct Check {
    Check(bool holds = true) : passed(holds), message(holds ? "" : "the check failed") {}
    explicit operator bool() const { return passed; }

    bool passed;
    std::string message;   ///< empty if it passed
    std::size_t count = 0; ///< of the wrong elements
    std::size_t first = 0; ///< the index of the first wrong element
    std::size_t worst = 0; ///< the index of the element with the largest error
};

namespace detail {

struct NoMask {};

/// A mask is a range of bools, or a function of the index.
template <typename Mask>
bool is_checked(const Mask& mask, [[maybe_unused]] std::size_t index) {
    if constexpr (std::is_same_v<Mask, NoMask>) {
        return true;
    } else if constexpr (std::is_invocable_v<const Mask&, std::size_t>) {
        return mask(index);
    } else {
        return static_cast<bool>(std::begin(mask)[static_cast<std::ptrdiff_t>(index)]);
    }
}

template <typename T>
std::string number_text(T value) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), +value).ptr};
}

inline Check failed_check(std::string message) {
    Check check{false};
    check.message = std::move(message);
    return check;
}

/// Calls `visit(index, actual, expected)` for each element that counts.
template <typename Actual, typename Expected, typename Mask, typename Visit>
Check for_each_checked(const Actual& actual, const Expected& expected, const Mask& mask, Visit visit) {
    const auto size = static_cast<std::size_t>(std::distance(std::begin(expected), std::end(expected)));
    if (const auto own = static_cast<std::size_t>(std::distance(std::begin(actual), std::end(actual))); own != size) {
        return failed_check("there are " + number_text(own) + " elements, and the reference has " + number_text(size));
    }
    if constexpr (!std::is_same_v<Mask, NoMask> && !std::is_invocable_v<const Mask&, std::size_t>) {
        if (std::size(mask) != size) {
            return failed_check("the mask has " + number_text(std::size(mask)) + " elements, not " + number_text(size));
        }
    }
    bool has_checked = false;
    auto ours = std::begin(actual);
    auto theirs = std::begin(expected);
    for (std::size_t index = 0; index < size; ++index, ++ours, ++theirs) {
        if (is_checked(mask, index)) {
            visit(index, *ours, *theirs);
            has_checked = true;
        }
    }
    return has_checked ? Check{} : failed_check("nothing was checked: the range is empty, or the mask leaves all out");
}

/// Unsigned numbers do not wrap here. NaN is infinitely far from anything, itself too.
inline constexpr auto absolute_error = [](long double a, long double b) {
    return a == b ? 0 : a > b ? a - b : b > a ? b - a : std::numeric_limits<long double>::infinity();
};

template <typename Actual, typename Expected, typename Mask, typename Distance>
Check within(const Actual& actual, const Expected& expected, const Mask& mask, long double limit, Distance distance_of,
             const std::string& how) {
    Check check;
    std::size_t checked = 0;
    long double worst = 0;
    std::string first_text;
    std::string worst_text;
    Check shape = for_each_checked(actual, expected, mask, [&](std::size_t index, auto ours, auto theirs) {
        ++checked;
        const long double error = distance_of(ours, theirs);
        if (error <= limit && math::is_finite(error)) {
            return;
        }
        if (++check.count == 1 || error > worst) {
            worst = error;
            check.worst = index;
            worst_text = "[" + number_text(index) + "]: " + number_text(ours) + ", expected " + number_text(theirs);
        }
        if (check.count == 1) {
            check.first = index;
            first_text = worst_text;
        }
    });
    if (check.count != 0) {
        check.passed = false;
        check.message = number_text(check.count) + " of " + number_text(checked) + " elements differ" + how +
                        ". The first is " + first_text + ". The worst is " + worst_text;
    }
    return shape ? check : shape;
}

/// Returns its place among all numbers of its type, with both zeros at 0.
template <typename Real>
long double ordinal_of(Real value) {
    static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>, "ULPs are those of float or double");
    std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t> bits = 0;
    const Real size = value < 0 ? -value : value == 0 ? Real{} : value;
    std::memcpy(&bits, &size, sizeof bits);
    return !math::is_finite(value) ? value : value < 0 ? -static_cast<long double>(bits) : bits;
}

} // namespace detail

/// Each takes two ranges of one length, and a mask: a range of bools, or a function of the index. NaN always fails.
namespace check {

template <typename Actual, typename Expected, typename Mask = detail::NoMask>
[[nodiscard]] Check exact(const Actual& actual, const Expected& expected, const Mask& mask = {}) {
    return detail::within(actual, expected, mask, 0, detail::absolute_error, "");
}

template <typename Actual, typename Expected, typename Mask = detail::NoMask>
[[nodiscard]] Check absolute(const Actual& actual, const Expected& expected, double limit, const Mask& mask = {}) {
    return detail::within(actual, expected, mask, limit, detail::absolute_error,
                          " by over " + detail::number_text(limit));
}

/// Each element must be within that share of the reference's largest finite magnitude.
template <typename Actual, typename Expected, typename Mask = detail::NoMask>
[[nodiscard]] Check relative(const Actual& actual, const Expected& expected, double share, const Mask& mask = {}) {
    long double peak = 0;
    detail::for_each_checked(actual, expected, mask, [&](std::size_t, auto, long double theirs) {
        peak = detail::math::is_finite(theirs) && detail::math::abs(theirs) > peak ? detail::math::abs(theirs) : peak;
    });
    return detail::within(actual, expected, mask, share * peak, detail::absolute_error,
                          " by over " + detail::number_text(share) + " of the peak, " +
                              detail::number_text(static_cast<float>(peak)));
}

/// The norm of the difference must be within that share of the reference's.
template <typename Actual, typename Expected, typename Mask = detail::NoMask>
[[nodiscard]] Check l2(const Actual& actual, const Expected& expected, double share, const Mask& mask = {}) {
    long double error = 0;
    long double norm = 0;
    Check shape =
        detail::for_each_checked(actual, expected, mask, [&](std::size_t, long double ours, long double theirs) {
            error += detail::absolute_error(ours, theirs) * detail::absolute_error(ours, theirs);
            norm += detail::math::is_finite(theirs) ? theirs * theirs : 0;
        });
    if (!shape || (detail::math::is_finite(error) && detail::math::sqrt(error) <= share * detail::math::sqrt(norm))) {
        return shape;
    }
    return detail::within(actual, expected, mask, 0, detail::absolute_error,
                          ", with a relative L2 error of " +
                              detail::number_text(static_cast<float>(detail::math::sqrt(error / norm))) + " where " +
                              detail::number_text(share) + " is allowed");
}

/// The error is counted in steps between numbers of `actual`'s type, to which the reference is first rounded.
template <typename Actual, typename Expected, typename Mask = detail::NoMask>
[[nodiscard]] Check ulp(const Actual& actual, const Expected& expected, std::int64_t steps, const Mask& mask = {}) {
    const auto distance = [](auto ours, auto theirs) {
        return detail::absolute_error(detail::ordinal_of(ours),
                                      detail::ordinal_of(static_cast<decltype(ours)>(theirs)));
    };
    return detail::within(actual, expected, mask, steps, distance, " by over " + detail::number_text(steps) + " ULP");
}

} // namespace check
} // namespace clgauge
