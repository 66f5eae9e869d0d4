#include "cli/tune.hpp"

#include "cli/tuned_command.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"
#include "report/trial_export.hpp"
#include "results/json_building.hpp"
#include "results/text.hpp"
#include "results/tuning_json.hpp"
#include "tune/preset_file.hpp"
#include "tune/replay/recorded_space.hpp"
#include "tune/replay/restriction.hpp"

namespace clgauge::detail {
namespace {

void restrict_space(Space& space, const std::vector<std::string>& conditions) {
    for (const std::string& condition : conditions) {
        space.allows = [earlier = space.allows, holds = parse_restriction(condition, space.axes)](
                           const Coordinates& point) { return earlier(point) && holds(point); };
    }
}

TestResult search_recording(const Options& options) {
    const std::string& path = options.tune.replay;
    RecordedSpace recorded = read_recorded_space(path, options.tune.objective, options.tune.decimal);
    restrict_space(recorded.space, options.tune.restrictions);
    const auto look_up = [&](const Coordinates& point, const TrialLimits& /*limits*/) {
        return Evaluation{recorded.trial_at(point), recorded.objective, recorded.unit};
    };
    TestResult result{std::filesystem::path{path}.filename()};
    if (options.write.log_level >= LogLevel::info) {
        print(Stream::error, "info: " + printable(result.name) + ": " + recorded.description() + "\n");
    }
    result.search = run_search({result.name, recorded.space, std::nullopt, look_up, false}, options, nullptr);
    return result;
}

TestResult search_command(const Options& options, TuneLog* log, std::optional<Interrupted>& interrupted) {
    TunedCommand command{options};
    Space space{command.axes()};
    restrict_space(space, options.tune.restrictions);
    const auto evaluate = [&](const Coordinates& point, const TrialLimits& limits) {
        return command.evaluate(point, limits);
    };
    TestResult result{program_name(options.rest)};
    try {
        result.search = run_search({result.name, space, allowed_near(space, Coordinates(space.axes.size())), evaluate},
                                   options, log);
    } catch (const InterruptedSearch& search) {
        result = search.as_test(result.name, {});
        interrupted = Interrupted{search.signal};
    }
    result.devices = command.devices();
    return result;
}

std::string outcome_json(const SearchRecord& record) {
    Json json{{"best", nullptr}, {"evaluations", record.evaluations}};
    if (record.best) {
        json["best"] = {{"parameters", to_json(record.best->point)}, {"value", *record.best->value}};
    }
    if (record.speed_up) {
        json["speed_up"] = speed_up_json(*record.speed_up);
    }
    for (const Trial& finalist : record.finalists) {
        if (!finalist.reason.empty()) {
            json["ruled_out"].push_back({{"parameters", to_json(finalist.point)}, {"reason", finalist.reason}});
        }
    }
    json["objective"] = record.objective;
    set_known(json, "unit", record.unit);
    return indented(json);
}

void check_tune_usage(const Options& options) {
    const bool replays = !options.tune.replay.empty();
    if (replays == !options.rest.empty()) {
        throw Error{
            "tune needs either a command or a recorded space: clgauge tune --set tile=8,16 -- command {tile}, or "
            "clgauge tune --replay=space.csv"};
    }
    if (replays && (!options.choose.overrides.empty() || !options.tune.log.empty() || options.tune.budget.time)) {
        throw Error{"a replay runs nothing, so it takes no --set, no --tune-log and no --budget of time. Narrow it "
                    "with --where."};
    }
}

} // namespace

int tune_command(const Options& given) {
    Options options = given;
    options.tune.searches = true;
    check_tune_usage(options);
    const std::unique_ptr<TuneLog> log = open_tuning_files(options);
    std::optional<Interrupted> interrupted;
    TestResult result =
        options.tune.replay.empty() ? search_command(options, log.get(), interrupted) : search_recording(options);
    if (result.search->best) {
        result.tuned = result.search->best->point;
    } else if (!interrupted) {
        result.status = Status::failed;
        result.errors = {why_none_worked(*result.search)};
    }

    WriteOptions write = options.write;
    const bool logs_outcome = write.log_format == Format::json;
    write.log_format = logs_outcome ? Format::none : write.log_format;
    Reporter::Setup setup{
        own_command_line(), options.settings.seed, {}, Stream::out, false, true, tunable_names(std::vector{result})};
    Reporter reporter{write, setup};
    reporter.add(result);
    reporter.finish(!interrupted);
    if (logs_outcome) {
        const std::string outcome = outcome_json(*result.search);
        if (!write.log_file.empty()) {
            OutputFile{write.log_file}.replace(outcome);
        } else if (!print(Stream::out, outcome)) {
            throw Error{"cannot write the log: " + last_os_error()};
        }
    }
    if (interrupted) {
        throw Interrupted{*interrupted};
    }
    if (result.search->best && !options.tune.presets.empty()) {
        result.parameters = sizes_of_command(options.rest);
        store_preset(options.tune.presets, result.name, result);
    }
    return reporter.outcome();
}

} // namespace clgauge::detail
