// Implements `Test`, through which a case measures and checks.
#include "framework/check_proof.hpp"
#include "framework/test_state.hpp"
#include "measure/sampling_loop.hpp"
#include "measure/turns.hpp"

#include <fmt/format.h>

namespace clgauge {

using namespace detail;

namespace {

/// Drops repeated and excess messages, since a check in a loop may fail a million times.
void add_line(std::vector<std::string>& messages, std::string_view line) {
    constexpr std::size_t most = 100;
    if (messages.size() <= most && std::find(messages.begin(), messages.end(), line) == messages.end()) {
        messages.emplace_back(messages.size() < most ? line : "further messages are left out");
    }
}

void begin_measuring(TestState& state) {
    if (std::exchange(state.has_measured, true)) {
        throw Error{"a case measures once. Register a second case, or give this one a parameter."};
    }
}

const MeasurementsMap& measure_body(TestState& state, std::optional<FunctionRef> set_up, FunctionRef body) {
    begin_measuring(state);
    state.rejection = state.trial
                          ? state.measurer.run_trial(state.result, *state.trial, set_up, body, [] { return true; })
                          : state.measurer.repeat(state.result, set_up, body, state.allows_rejected);
    return state.result.measurements;
}

} // namespace

const std::string& Test::name() const {
    return state_->planned.name;
}

std::uint64_t Test::seed() const {
    return state_->measurer.settings().seed;
}

void Test::bytes(std::uint64_t count) {
    state_->result.bytes = count;
}

void Test::flops(std::uint64_t count) {
    state_->result.flops = count;
}

void Test::items(std::uint64_t count) {
    state_->result.items = count;
}

const MeasurementsMap& Test::measure(FunctionRef body) {
    return measure_body(*state_, std::nullopt, body);
}

const MeasurementsMap& Test::measure(FunctionRef set_up, FunctionRef body) {
    return measure_body(*state_, set_up, body);
}

const MeasurementsMap& Test::measure_once(FunctionRef body) {
    begin_measuring(*state_);
    state_->rejection = state_->measurer.once(state_->result, body);
    return state_->result.measurements;
}

std::map<std::string, MeasurementsMap> Test::compare(const std::vector<Implementation>& implementations) {
    check_implementations(implementations);
    begin_measuring(*state_);
    std::map<std::string, MeasurementsMap> passed;
    if (!is_trial()) {
        state_->implementations =
            measure_in_turns(implementations, state_->measurer, state_->allows_rejected,
                             [&](const Implementation& each) { return why_check_proves_nothing(*state_, each); });
        const std::lock_guard guard{state_->messages};
        for (const TestResult& result : state_->implementations) {
            if (result.errors.empty() && state_->result.errors.empty()) {
                passed.emplace(result.name, result.measurements);
            }
        }
        return passed;
    }
    // A trial measures only the last implementation. The reference runs once, since the check may need its output.
    const Implementation& reference = implementations.front();
    const Implementation& tuned = implementations.back();
    if (&reference != &tuned) {
        SamplingLoop{state_->measurer.settings(), state_->measurer.wait(), set_up_of(reference), reference.body}
            .time_of_a_call();
    }
    if (state_->left_out != nullptr) {
        if (tuned.set_up) {
            tuned.set_up();
        }
        state_->measurer.wait()();
        state_->has_checked_after_compare = false;
        return {{tuned.name, state_->left_out->measurements}};
    }
    state_->unproven = why_check_proves_nothing(*state_, tuned);
    if (state_->unproven) {
        return passed;
    }
    const auto is_right = [&] { return !tuned.check || expect(tuned.check()); };
    state_->rejection =
        state_->measurer.run_trial(state_->result, *state_->trial, set_up_of(tuned), tuned.body, is_right);
    if (state_->result.iterations != 0 && is_right()) {
        passed.emplace(tuned.name, state_->result.measurements);
    }
    if (!tuned.check.looks_at_anything()) {
        state_->unchecked = UncheckedImplementation{tuned.name, state_->result.measurements};
    }
    state_->has_checked_after_compare = false;
    return passed;
}

bool Test::is_trial() const {
    return state_->trial.has_value();
}

bool Test::expect(const Check& check, std::string_view what) {
    return expect(check.passed, what.empty() ? check.message : fmt::format("{}: {}", what, check.message));
}

bool Test::expect(bool condition, std::string_view message) {
    state_->has_checked.store(true, std::memory_order_relaxed);
    state_->has_checked_after_compare.store(true, std::memory_order_relaxed);
    if (!condition) {
        const std::lock_guard guard{state_->messages};
        add_line(state_->result.errors, message);
    }
    return condition;
}

void Test::info(std::string_view message) {
    const std::lock_guard guard{state_->messages};
    add_line(state_->result.infos, message);
}

void Test::skip(std::string_view reason) {
    throw Skipped{std::string{reason}};
}

void Test::allow_rejected() {
    state_->allows_rejected = true;
}

const Point& Test::point() const {
    return state_->point;
}

} // namespace clgauge
