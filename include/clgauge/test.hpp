// What a running case is handed.
#pragma once

#include <clgauge/check.hpp>
#include <clgauge/detail/check_function.hpp>
#include <clgauge/detail/function_ref.hpp>
#include <clgauge/measurements_map.hpp>
#include <clgauge/point.hpp>

#include <functional>

namespace clgauge {
namespace detail {
struct TestState;
}

struct Implementation {
    std::string name;
    std::function<void()> body;
    /// It returns a `Check` or a bool of what the last call left. It is also called before the first, and must fail
    /// then.
    detail::CheckFunction check = {};
    std::function<void()> set_up = {}; ///< before each call, unseen by every instrument
};

class Test {
public:
    explicit Test(detail::TestState& state) : state_(&state) {}

    /// Returns the value of a parameter or a tunable. Throws `Error` if there is none, or `T` cannot hold it.
    template <typename T>
    T get(std::string_view parameter) const {
        return point().get<T>(parameter);
    }

    const std::string& name() const;

    /// Returns the value of --seed, for the case's random input.
    std::uint64_t seed() const;

    /// These declare what one call of the body moves, calculates or handles, so that its throughput is shown. Bytes and
    /// floating-point operations are also shown as a share of the device's peak. A multiply-add is two operations.
    void bytes(std::uint64_t count);
    void flops(std::uint64_t count);
    void items(std::uint64_t count);

    /// Calls the body as often as the flags say. A case measures once; the result lives until the case ends.
    const MeasurementsMap& measure(detail::FunctionRef body);

    /// Calls `set_up` before each call of the body, unseen by every instrument.
    const MeasurementsMap& measure(detail::FunctionRef set_up, detail::FunctionRef body);

    /// Calls the body exactly once, with no warm-up.
    const MeasurementsMap& measure_once(detail::FunctionRef body);

    /// Measures them in turn, each as a test `Suite/case/name`. The first is the reference, and --tune measures the
    /// last. Returns the measurements of those that passed, by name.
    std::map<std::string, MeasurementsMap> compare(const std::vector<Implementation>& implementations);

    /// Returns whether this is one of --tune's many runs, of which only the objective and the checks count.
    bool is_trial() const;

    /// Fails the case unless `condition` holds, and lets it go on. Any thread may call it. Returns `condition`.
    bool expect(bool condition, std::string_view message);
    bool expect(const Check& check, std::string_view what = {});

    /// Adds a line to the case's report. Any thread may call it.
    void info(std::string_view message);

    [[noreturn]] void skip(std::string_view reason);

    /// Commands that the driver rejects inside `measure` no longer fail the case.
    void allow_rejected();

private:
    const Point& point() const;

    detail::TestState* state_;
};

} // namespace clgauge
