// What a running case is handed.
#pragma once

#include <clgauge/detail/function_ref.hpp>
#include <clgauge/measurements_map.hpp>
#include <clgauge/value.hpp>

namespace clgauge {
namespace detail {
struct TestState;
}

class Test {
public:
    explicit Test(detail::TestState& state) : state_(&state) {}

    /// The parameter's value in this row. Throws `Error` if there is none, or `T` cannot hold it.
    template <typename T>
    T get(std::string_view parameter) const {
        if (std::optional<T> converted = value(parameter).as<T>()) {
            return *std::move(converted);
        }
        refuse_type(parameter);
    }

    const std::string& name() const;

    /// From --seed, for the case's random input.
    std::uint64_t seed() const;

    /// What one call of the body moves or handles, for throughput.
    void bytes(std::uint64_t count);
    void items(std::uint64_t count);

    /// Calls the body as often as the flags say. A case measures once; the result lives until the case ends.
    const MeasurementsMap& measure(detail::FunctionRef body);

    /// Calls `set_up` before each call of the body, unseen by every instrument.
    const MeasurementsMap& measure(detail::FunctionRef set_up, detail::FunctionRef body);

    /// Calls the body exactly once, with no warm-up.
    const MeasurementsMap& measure_once(detail::FunctionRef body);

    /// Fails the case unless `condition` holds, and lets it go on. Safe in any thread. Returns `condition`.
    bool expect(bool condition, std::string_view message);

    /// Adds a line to the case's report. Safe in any thread.
    void info(std::string_view message);

    [[noreturn]] void skip(std::string_view reason);

    /// Commands that the driver rejects inside `measure` no longer fail the case.
    void allow_rejected();

private:
    const Value& value(std::string_view parameter) const;
    [[noreturn]] void refuse_type(std::string_view parameter) const;

    detail::TestState* state_;
};

} // namespace clgauge
