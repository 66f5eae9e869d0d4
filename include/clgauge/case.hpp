// Registers a function as a case.
#pragma once

#include <clgauge/dataset.hpp>
#include <clgauge/registry.hpp>
#include <clgauge/test.hpp>

#include <functional>

namespace clgauge {
namespace detail {
struct CaseDefinition;
}

/// Says which --mode runs a case. `all`, the default, runs in every mode.
enum class Mode { precommit, nightly, all };

class Case {
public:
    /// Registers the case. Its name is `Suite/case`.
    Case(std::string name, std::function<void(Test&)> function);

    /// Runs the case for each value or row. Several calls give their product.
    Case over(std::string parameter, const std::vector<Value>& list) const;
    Case over(const Dataset& dataset) const;

    template <typename T>
    Case over(std::string parameter, const std::vector<T>& list) const {
        return over(values(std::move(parameter), list));
    }

    /// Declares a tunable. Without a preset it has its first value, or the nearest that the restrictions allow.
    Case tune(std::string tunable, const std::vector<Value>& list) const;

    template <typename T>
    Case tune(std::string tunable, const std::vector<T>& list) const {
        return tune(std::move(tunable), detail::as_values(list));
    }

    /// Runs only the points that the restriction allows. It sees the problem sizes too, and may be asked a million
    /// times.
    Case where(std::function<bool(const Point&)> restriction) const;

    /// Names the tunables that are the local size. Points past the device's limits are then never run.
    Case work_group(std::string x, std::string y = {}, std::string z = {}) const;

    Case mode(Mode mode) const;

    /// The case must fail: if it passes, that is a failure.
    Case expected_failure(std::string reason = {}) const;

    /// The case is listed and reported, but never run.
    Case disabled(std::string reason = {}) const;

private:
    detail::CaseDefinition* definition_;
};

} // namespace clgauge

/// CLGAUGE_CASE("Suite/case", function).over("size", {64, 128});
#define CLGAUGE_CASE(name, ...) CLGAUGE_DETAIL_UNIQUE = ::clgauge::Case(name, __VA_ARGS__)
