#include "framework/run_case.hpp"

#include "opencl/live.hpp"
#include "results/text.hpp"

#include <fmt/core.h>
#include <mutex>

namespace clgauge {
namespace detail {
namespace {

/// No std::exception, so that a case's own handlers let it through.
struct Skipped {
    std::string reason;
};

/// A check in a loop may fail a million times.
void add_line(std::vector<std::string>& lines, std::string_view line) {
    constexpr std::size_t most = 100;
    if (lines.size() <= most && std::find(lines.begin(), lines.end(), line) == lines.end()) {
        lines.emplace_back(lines.size() < most ? line : "further messages are left out");
    }
}

/// Here and not in an instrument, since a case may declare its items after it has measured.
void add_work_per_energy(TestResult& result) {
    MeasurementsMap rates;
    for (const auto& [key, energy] : result.measurements) {
        if (result.items && energy.details().subject == Subject::energy && !energy.details().partial) {
            Measurement rate{static_cast<double>(*result.items) / energy.mean(), "items/J", Measurement::Kind::level};
            rate.details() = energy.details();
            rate.details().subject = Subject::work_per_energy;
            rate.details().margin = energy.details().margin.value_or(0) / energy.mean() * rate.mean();
            rates.add(key.substr(0, key.find('/') + 1) + energy.details().name + " items per joule", std::move(rate));
        }
    }
    result.measurements.merge(rates);
}

} // namespace

struct TestState {
    TestState(const PlannedCase& row, Measurer& instruments) : planned(row), measurer(instruments) {}

    void begin_measuring() {
        if (std::exchange(has_measured, true)) {
            throw Error{"a case measures once. Register a second case, or give this one a parameter."};
        }
    }

    const PlannedCase& planned;
    Measurer& measurer;
    TestResult result;
    std::mutex lines;
    std::optional<std::string> rejections;
    bool has_measured = false;
    bool allows_rejected = false;
};

TestResult ended_result(const PlannedCase& planned, Status status, const std::string& reason) {
    TestResult result;
    result.name = planned.name;
    result.parameters = planned.parameters;
    result.status = status;
    if (!reason.empty()) {
        (is_failure(status) ? result.errors : result.infos).push_back(reason);
    }
    return result;
}

TestResult run_case(const PlannedCase& planned, Measurer& measurer) {
    TestState state{planned, measurer};
    TestResult& result = state.result = ended_result(planned, Status::passed, {});
    const std::uint64_t start = steady_ns();
    take_rejections();
    const auto threw = [&](const std::string& what) {
        result.errors.push_back(what);
        // cl::Error says only which function failed.
        state.rejections = state.rejections ? state.rejections : take_rejections();
    };
    try {
        Test test{state};
        planned.definition->function(test);
    } catch (const Skipped& skipped) {
        result.status = Status::skipped;
        add_line(result.infos, skipped.reason);
    } catch (const Error& error) {
        threw(error.what());
    } catch (const std::exception& error) {
        threw(fmt::format("the case threw an exception: {}", error.what()));
    } catch (...) {
        threw("the case threw something that is no std::exception");
    }
    measurer.trace_span(planned.name, start);
    add_work_per_energy(result);
    if (state.rejections && !state.allows_rejected) {
        result.errors.push_back(*state.rejections);
    }
    if (!result.errors.empty()) {
        result.status = Status::failed;
    } else if (!state.has_measured && result.status == Status::passed) {
        result.infos.emplace_back("the case never called measure");
    }
    if (const std::optional<std::string>& reason = planned.definition->expected_failure) {
        if (result.status == Status::passed) {
            result.status = Status::failed;
            result.errors.emplace_back("the case passed, but is marked expected_failure. Remove the mark.");
        } else if (result.status == Status::failed) {
            result.status = Status::expected_failure;
        }
        if (!reason->empty()) {
            result.infos.push_back("expected to fail: " + *reason);
        }
    }
    return std::move(result);
}

} // namespace detail

const std::string& Test::name() const {
    return state_->planned.name;
}

std::uint64_t Test::seed() const {
    return state_->measurer.settings().seed;
}

void Test::bytes(std::uint64_t count) {
    state_->result.bytes = count;
}

void Test::items(std::uint64_t count) {
    state_->result.items = count;
}

const MeasurementsMap& Test::measure(detail::FunctionRef body) {
    state_->begin_measuring();
    state_->rejections = state_->measurer.repeat(state_->result, std::nullopt, body);
    return state_->result.measurements;
}

const MeasurementsMap& Test::measure(detail::FunctionRef set_up, detail::FunctionRef body) {
    state_->begin_measuring();
    state_->rejections = state_->measurer.repeat(state_->result, set_up, body);
    return state_->result.measurements;
}

const MeasurementsMap& Test::measure_once(detail::FunctionRef body) {
    state_->begin_measuring();
    state_->rejections = state_->measurer.once(state_->result, body);
    return state_->result.measurements;
}

bool Test::expect(bool condition, std::string_view message) {
    if (!condition) {
        const std::lock_guard guard{state_->lines};
        detail::add_line(state_->result.errors, message);
    }
    return condition;
}

void Test::info(std::string_view message) {
    const std::lock_guard guard{state_->lines};
    detail::add_line(state_->result.infos, message);
}

void Test::skip(std::string_view reason) {
    throw detail::Skipped{std::string{reason}};
}

void Test::allow_rejected() {
    state_->allows_rejected = true;
}

const Value& Test::value(std::string_view parameter) const {
    std::vector<std::string> names;
    for (const auto& [name, held] : state_->planned.parameters) {
        if (name == parameter) {
            return held;
        }
        names.push_back(name);
    }
    throw Error{fmt::format("the case has no parameter '{}'.{}", parameter,
                            names.empty() ? " Declare it with over()." : detail::did_you_mean(parameter, names))};
}

void Test::refuse_type(std::string_view parameter) const {
    throw Error{fmt::format("the parameter '{}' is {}, which the type given to get<>() cannot hold", parameter,
                            detail::value_text(value(parameter)))};
}

} // namespace clgauge
