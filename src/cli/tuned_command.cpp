#include "cli/tuned_command.hpp"

#include "framework/plan.hpp"
#include "measure/instrument_catalog.hpp"
#include "options/flag_values.hpp"
#include "os/program_name.hpp"
#include "os/secrets.hpp"
#include "os/shell_words.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "results/text.hpp"
#include "session/run/executable.hpp"
#include "tune/file_hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

/// Returns a number if that would be spelt the same, and else the text.
Value typed_value(const std::string& text) {
    try {
        const Value number = parse_value(text, 0);
        return value_text(number) == text ? number : text;
    } catch (const Error&) {
        return text;
    }
}

/// Returns the sum over all processes if there is one, or else the result of `clgauge run`, which is written last.
const TestResult* whole_run_in(const CapturedRun& run) {
    const TestResult* whole = nullptr;
    for (const TestResult& test : run.tests) {
        if (test.name == sum_of_processes_name) {
            return &test;
        }
        whole = test.whole_program ? &test : whole;
    }
    return whole;
}

/// A result counts its rejections, and only a note describes the first.
std::optional<Rejection> rejection_in(const TestResult& result) {
    if (result.rejected == 0) {
        return std::nullopt;
    }
    for (const std::string& note : result.measurements.notes()) {
        if (starts_with(note, "the driver rejected ")) {
            const auto names = [&](const char* code) { return note.find(code) != std::string::npos; };
            return Rejection{note, names("CL_INVALID_WORK_GROUP_SIZE") || names("CL_INVALID_WORK_ITEM_SIZE")};
        }
    }
    return Rejection{"the driver rejected " + counted(result.rejected, "command")};
}

} // namespace

TunedCommand::TunedCommand(const Options& options) : options_(options), objective_(options.tune.objective) {
    if (options.choose.overrides.empty()) {
        throw Error{
            "there is nothing to tune. Declare a parameter with --set tile=8,16 and write {tile} in an argument."};
    }
    for (const Override& parameter : options.choose.overrides) {
        add_axis(parameter);
    }
    for (const std::string& word : command_at(Coordinates(axes_.size()))) {
        const std::size_t open = word.find('{');
        const std::string name =
            open == std::string::npos ? "" : word.substr(open + 1, word.find('}', open) - open - 1);
        if (!name.empty() && word.find('}', open) != std::string::npos && (open == 0 || word[open - 1] != '$') &&
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
                std::string::npos) {
            print_warning(fmt::format("no --set declares {{{}}}, so it is passed as it stands", name));
        }
    }
    std::vector<std::string> files{Executable::in_path(options.rest.front().c_str()).path()};
    std::copy_if(options.rest.begin() + 1, options.rest.end(), std::back_inserter(files), [&](const std::string& word) {
        return std::filesystem::path{word}.filename() == program_name(options.rest);
    });
    const std::string program = hash_of_files(files);
    code_ = StableHash{}.add(command_text(options.rest)).add(program).text();
    unmasked_code_ = StableHash{}.add(shell_line(options.rest)).add(program).text();
}

void TunedCommand::add_axis(const Override& parameter) {
    const std::string placeholder = "{" + parameter.parameter + "}";
    const auto holds_it = [&](const std::string& word) { return word.find(placeholder) != std::string::npos; };
    if (std::none_of(options_.rest.begin(), options_.rest.end(), holds_it)) {
        throw Error{fmt::format("--set {}: no argument holds {}, so it would change nothing.", parameter.parameter,
                                placeholder)};
    }
    if (std::any_of(axes_.begin(), axes_.end(), [&](const Axis& axis) { return axis.name == parameter.parameter; })) {
        throw Error{fmt::format("--set {} is given twice. List its values in one.", parameter.parameter)};
    }
    std::vector<Value> list;
    std::transform(parameter.values.begin(), parameter.values.end(), std::back_inserter(list), typed_value);
    list = distinct_values(list);
    masks_.add(parameter.parameter, list);
    for (Value& value : list) {
        value = masks_.shown(parameter.parameter, value);
    }
    axes_.push_back({parameter.parameter, std::move(list)});
}

std::vector<std::string> TunedCommand::command_at(const Coordinates& point) const {
    std::vector<std::string> command;
    for (const std::string& word : options_.rest) {
        std::string& filled = command.emplace_back();
        // One pass replaces all placeholders, so that a value that looks like one stays as it is.
        for (std::size_t at = 0; at < word.size();) {
            const auto axis = std::find_if(axes_.begin(), axes_.end(), [&](const Axis& each) {
                return word.compare(at, each.name.size() + 2, "{" + each.name + "}") == 0;
            });
            if (axis == axes_.end()) {
                filled += word[at++];
            } else {
                const Value& shown = axis->values[point[static_cast<std::size_t>(axis - axes_.begin())]];
                filled += value_text(masks_.true_value(axis->name, shown));
                at += axis->name.size() + 2;
            }
        }
    }
    return command;
}

Evaluation TunedCommand::evaluate(const Coordinates& point, const TrialLimits& limits) {
    std::vector<std::string> instruments;
    for (const InstrumentChoice& choice : choose_instruments(options_)) {
        instruments.push_back(choice.entry.name);
    }
    std::vector<std::string> command = joined({own_executable(), "run"}, options_.run_flags);
    command.insert(command.end(), {"--log-format=none", "--log-level=error",
                                   fmt::format("--instruments={}", fmt::join(instruments, ",")), "--"});
    const Nanoseconds timeout = options_.timeout.value_or(limits.timeout);
    CapturedRun run = runs_.run(joined(command, command_at(point)), {}, timeout);
    run.output = masks_.empty() ? run.output : masked_text(run.output, masks_.secrets());

    const TestResult* const whole = whole_run_in(run);
    if (whole == nullptr && run.ending && options_.rest.front().find('{') == std::string::npos) {
        const std::string cause = run.last_message(); // The command could not even start.
        throw Error{cause.substr(starts_with(cause, "error: ") ? 7 : 0)};
    }
    TestResult result = whole != nullptr ? *whole : TestResult{program_name(options_.rest)};
    std::optional<Rejection> rejection;
    if (!run.ending || result.status == Status::timed_out) {
        result.status = Status::timed_out;
        result.errors = {
            fmt::format("it was still running after {}", amount_text(static_cast<double>(timeout.count())))};
    } else if (!run.ending->is_clean()) {
        result.status = Status::failed;
        result.errors = {"it " + run.describe_ending()};
    } else {
        devices_ = result.devices;
        rejection = rejection_in(result);
    }
    // If no kernel ran at all, then the rejected launch was no probe.
    if (const Measurement* const kernels = result.total_of(Subject::all_kernels);
        rejection && kernels != nullptr && kernels->details().calls == 0U) {
        result.status = Status::failed;
        result.invalidity = invalidity_of(*rejection);
        result.errors = {rejection->message};
    }
    Evaluation evaluation = objective_.judge(result);
    evaluation.rejection = rejection;
    evaluation.host_code = code_;
    evaluation.unmasked_code = unmasked_code_;
    if (!options_.tune.log.empty()) {
        evaluation.code_files = command_code_.files_of(command_at(point));
    }
    return evaluation;
}

} // namespace clgauge::detail
