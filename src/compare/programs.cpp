// A run's totals are named after its one OpenCL process, or else `[all processes]`, so their name changes with the
// code.
#include "compare/programs.hpp"

#include "os/strings.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr const char* wrapped_process = "[process]";

bool is_sum(const std::string& name) {
    return starts_with(name, sum_of_processes_name);
}

/// Returns the places of the tests that hold a program's totals. Older results lack the field `program`.
std::vector<std::size_t> totals_among(const std::vector<TestResult>& tests) {
    const bool has_sum = std::any_of(tests.begin(), tests.end(), [](const auto& test) { return is_sum(test.name); });
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < tests.size(); ++place) {
        const TestResult& test = tests[place];
        if (test.whole_program && (test.program || is_sum(test.name) || !has_sum)) {
            places.push_back(place);
        }
    }
    return places;
}

/// A program that one command runs twice has a number in the name of its second test, and is then a program of its own.
std::string program_of(const TestResult& test) {
    const std::size_t number = test.name.rfind('#');
    return !test.program ? test.name
                         : test.program->name + (number != std::string::npos ? test.name.substr(number) : "");
}

bool is_wrapped(const TestResult& test) {
    // Results that lack the field say so only in words.
    const auto says_so = [](const std::string& info) { return starts_with(info, "this is the one process of '"); };
    return test.program ? test.program->is_wrapper : std::any_of(test.infos.begin(), test.infos.end(), says_so);
}

/// The test's wall time is that of one process. It moves to a key of its own, and the whole program's takes its place.
void add_time_of_wrapper(TestResult& test) {
    MeasurementsMap walls;
    for (const auto& [key, measurement] : test.measurements) {
        if (measurement.details().subject == Subject::wall_time) {
            Measurement own = measurement;
            own.details().name = wrapped_process;
            walls.add(fmt::format("{} {}", key, wrapped_process), std::move(own));
            if (test.program) {
                Measurement whole{test.program->wall_ns, "ns"};
                whole.details() = measurement.details();
                walls.add(key, std::move(whole));
            }
        }
    }
    test.measurements = transformed(test.measurements, [](const Measurement& measurement) {
        return measurement.details().subject == Subject::wall_time ? std::nullopt : std::optional{measurement};
    });
    test.measurements.merge(walls);
}

} // namespace

bool is_time_of_wrapped_process(const Details& details) {
    return details.subject == Subject::wall_time && details.name == wrapped_process;
}

void ProgramMatcher::learn(Side side, const std::vector<TestResult>& tests) {
    for (const std::size_t place : totals_among(tests)) {
        programs_[side][program_of(tests[place])].insert(tests[place].name);
    }
}

/// Two programs match if they have one name, or if each is the only one on its side that has no namesake.
std::optional<std::string> ProgramMatcher::common_name(Side side, const std::string& program) const {
    std::array<std::vector<std::string>, 2> lone;
    for (const Side each : both_sides) {
        for (const auto& entry : programs_[each]) {
            if (programs_[1 - each].count(entry.first) == 0) {
                lone[each].push_back(entry.first);
            }
        }
    }
    const bool is_renamed = lone[side] == std::vector{program} && lone[1 - side].size() == 1;
    const std::string& old_program = is_renamed ? lone[old_side].front() : program;
    const bool is_only = programs_[old_side].size() == 1 && programs_[new_side].size() == 1;
    std::array<std::string, 2> names;
    bool has_sum = false;
    for (const Side each : both_sides) {
        const auto found = programs_[each].find(is_renamed ? lone[each].front() : program);
        if (found != programs_[each].end()) {
            names[each] = *found->second.begin();
            has_sum = has_sum || std::any_of(found->second.begin(), found->second.end(), is_sum);
        }
    }
    if (has_sum) {
        return is_only               ? sum_of_processes_name
               : is_sum(old_program) ? old_program
                                     : fmt::format("{} of {}", sum_of_processes_name, old_program);
    }
    if (names[1 - side].empty() || names[side].empty()) {
        return std::nullopt;
    }
    return names[old_side] == names[new_side] ? names[side] : names[old_side] + " → " + names[new_side];
}

void ProgramMatcher::align(Side side, std::vector<TestResult>& tests) const {
    for (const std::size_t place : totals_among(tests)) {
        TestResult& test = tests[place];
        test.name = common_name(side, program_of(test)).value_or(test.name);
        if (is_wrapped(test)) {
            add_time_of_wrapper(test);
        }
    }
}

} // namespace clgauge::detail
