#include "options/flag_table.hpp"

#include "options/flag_values.hpp"
#include "record/frame_marker.hpp"
#include "sensors/discovery.hpp"

namespace clgauge::detail {
namespace {

/// It also takes the levels of Arm Compute Library's framework.
LogLevel parse_log_level(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (word == "all" || word == "measurements") {
        return LogLevel::info;
    }
    if (word == "none" || word == "config" || word == "tests" || word == "errors") {
        return LogLevel::error;
    }
    return static_cast<LogLevel>(parse_choice(text, {"error", "warning", "info", "debug"}));
}
namespace flag_table { // This keeps the short names away from the files that are compiled with this one.

constexpr auto cases = static_cast<unsigned>(ProgramKind::cases);
constexpr auto tests = static_cast<unsigned>(ProgramKind::tests);
constexpr auto advise = static_cast<unsigned>(ProgramKind::advise);
constexpr auto run = static_cast<unsigned>(ProgramKind::run) | advise; // `advise` takes all the flags of `run`.
constexpr auto devices = static_cast<unsigned>(ProgramKind::devices);
constexpr auto rails = static_cast<unsigned>(ProgramKind::rails);
constexpr auto ab = static_cast<unsigned>(ProgramKind::ab);
constexpr auto tune = static_cast<unsigned>(ProgramKind::tune);
constexpr auto compare = static_cast<unsigned>(ProgramKind::compare);
constexpr auto report = static_cast<unsigned>(ProgramKind::report);
constexpr auto merge = static_cast<unsigned>(ProgramKind::merge);
constexpr auto session = static_cast<unsigned>(ProgramKind::session);
constexpr unsigned measuring = cases | tests | run | session;
constexpr unsigned any_measuring = measuring | ab | tune; // `ab` and `tune` hand these flags on to their commands.
constexpr unsigned repeating = cases | tests | ab;
constexpr unsigned judging = ab | compare;
constexpr unsigned with_results = measuring | report | merge | tune;
constexpr bool repeats = true;
constexpr std::uint64_t most_calls = 1'000'000'000;

using Text = const std::string&;

std::string non_empty(Text text) {
    if (text.empty()) {
        throw Error{"its value is empty"};
    }
    return text;
}

Nanoseconds positive_duration(Text text) {
    const Nanoseconds duration = parse_duration(text);
    if (duration < std::chrono::milliseconds{1}) {
        throw Error{"'" + text + "' is under 1ms, which is the least"};
    }
    return duration;
}

std::string frame_marker(Text text) {
    if (text.size() > 255) {
        throw Error{"the name is longer than 255 characters, which is the limit"};
    }
    const std::string kernel = non_empty(std::string{FrameMarker{text}.kernel()});
    return kernel == text ? kernel
                          : kernel + ":" + std::to_string(parse_count(text.substr(kernel.size() + 1), 1, 1'000'000));
}

void choose_log_format(Options& options, Text text, const std::vector<std::string>& words) {
    const std::string& word = words[parse_choice(text, words)];
    options.write.log_format =
        static_cast<Format>(std::find(format_names.begin(), format_names.end(), word) - format_names.begin());
    options.names_log_format = true;
}

void add_budget(Options& options, Text text) {
    if (text.find_first_not_of("0123456789 ") == std::string::npos) {
        options.tune.budget.evaluations = parse_count(text, 1, 1'000'000);
    } else if (text.find_last_of("0123456789.") + 1 == text.size()) {
        throw Error{"'" + text +
                    "' is neither a number of evaluations, such as 100, nor a time with its unit, such as 30s"};
    } else {
        options.tune.budget.time = positive_duration(text);
    }
}

template <Format Which>
void name_file(Options& options, Text path) {
    options.write.paths[Which] = non_empty(path);
}

// clang-format off
std::vector<Flag> all_flags() {
    return {
        {"Choose", "--filter", "REGEX", "Only the cases whose names hold a match", cases | judging,
         [](Options& o, Text v) { o.choose.filter = Pattern{v}; }},
        {"Choose", "--case", "NAME", "Run this case, or one row of it", cases,
         [](Options& o, Text v) { o.choose.cases.push_back(v); }, repeats},
        {"Choose", "--filter-id", "IDS", "Run these ids of --list-tests, such as 1,4,7,...,9", cases,
         [](Options& o, Text v) { o.choose.ids = parse_ids(v); }},
        {"Choose", "--mode", "MODE", "precommit (default), nightly or all", cases,
         [](Options& o, Text v) {
             o.choose.mode = static_cast<Mode>(parse_choice(v, {"precommit", "nightly", "all"}));
         }},
        {"Choose", "--set", "NAME=VALUES", "Replace a parameter's values, as in size=640,1280", cases,
         [](Options& o, Text v) { o.choose.overrides.push_back(parse_override(v)); }, repeats},
        {"Choose", "--set", "NAME=VALUES", "A parameter and its values, as in tile=8,16; {tile} in an argument stands for it", tune,
         [](Options& o, Text v) { o.choose.overrides.push_back(parse_override(v)); }, repeats},
        {"Choose", "--shard", "I/N|auto", "Run every Nth case from the Ith on; auto reads MPI's or Slurm's rank", cases,
         [](Options& o, Text v) { o.choose.shard = parse_shard(v); }},
        {"Choose", "--device", "INDEX|NAME", "The device of clgauge::opencl (default: a GPU if there is one)",
         repeating, [](Options& o, Text v) { o.settings.device = non_empty(v); }},
        {"Choose", "--list-tests", nullptr, "List the chosen cases with their ids", cases,
         [](Options& o, Text) { o.list_tests = true; }},
        {"Choose", "--list-instruments", nullptr, "List the instruments", measuring,
         [](Options& o, Text) { o.list_instruments = true; }},
        {"Choose", "--list-devices", nullptr, "List the OpenCL devices", cases | tests,
         [](Options& o, Text) { o.list_devices = true; }},
        {"Measure", "--calibrate", nullptr, "Measure the costs and peak rates of each, and keep them", devices,
         [](Options& o, Text) { o.calibrates = true; }},

        {"Measure", "--instruments", "NAMES", "What to measure with, or all, or none", any_measuring,
         [](Options& o, Text v) { o.instruments = split_list(non_empty(v)), o.names_instruments = true; }},
        {"Measure", "--each-test", nullptr, "Measure each test once, as it stands", tests | ab,
         [](Options& o, Text) { o.each_test = true; }},
        {"Measure", "--iterations", "N", "Take this many samples, whatever their precision", repeating,
         [](Options& o, Text v) { o.settings.iterations = parse_count(v, 1, most_calls); }},
        {"Measure", "--precision", "SHARE", "Stop once the median's 95% interval is this close (default 1%)", repeating,
         [](Options& o, Text v) { o.settings.precision = parse_share(v, 0.09); }},
        {"Measure", "--max-time", "TIME", "Or once a case has taken this long (default 2s; in ab, 4 to 500ms)", repeating,
         [](Options& o, Text v) { o.settings.max_time = positive_duration(v), o.names_max_time = true; }},
        {"Measure", "--min-iterations", "N", "But not before it has this many samples (default 1; in ab, 6 or 20)", repeating,
         [](Options& o, Text v) { o.settings.min_iterations = parse_count(v, 1, most_calls); }},
        {"Measure", "--warmup", "N", "Untimed calls, with the cold one (default: until the times settle)", repeating,
         [](Options& o, Text v) { o.settings.warmup = parse_count(v, 0, most_calls); }},
        {"Measure", "--cold", nullptr, "Empty the device's cache before each iteration", repeating,
         [](Options& o, Text) { o.settings.cold = true; }},
        {"Measure", "--warnings", "on|off", "Look for reasons to doubt the numbers (default on)", cases | tests,
         [](Options& o, Text v) { o.warns = parse_choice(v, {"off", "on"}) == 1; }},
        {"Measure", "--sample", "N", "Time about one launch in N; totals become estimates", any_measuring,
         [](Options& o, Text v) { o.settings.sample = static_cast<std::uint32_t>(parse_count(v, 1, 1'000'000)); }},
        {"Measure", "--seed", "N", "For test.seed(), --sample and a search (default 0)", any_measuring,
         [](Options& o, Text v) { o.settings.seed = parse_count(v, 0, UINT64_MAX); }},
        {"Measure", "--delay", "TIME", "Rest between cases, to cool", cases | tests,
         [](Options& o, Text v) { o.delay = parse_duration(v); }},
        {"Measure", "--timeout", "TIME", "End a case or a program that takes longer, such as 30 or 500ms", repeating | tune | run,
         [](Options& o, Text v) { o.timeout = positive_duration(v); }},
        {"Measure", "--stop-on-error", nullptr, "Stop at the first failure", cases | tests,
         [](Options& o, Text) { o.stop_on_error = true; }},
        {"Measure", "--in-process", nullptr, "Start no worker process, for debuggers", cases | tests,
         [](Options& o, Text) { o.in_process = true; }},
        {"Measure", "--runs", "N", "Run the program at most this often (default 9); with 1, savings are only estimated", advise,
         [](Options& o, Text v) { o.runs = parse_count(v, 1, 1000); }},
        {"Measure", "--skip", "TIME", "Begin to measure this long after the start", run | ab | tune,
         [](Options& o, Text v) { o.skip = parse_duration(v); }},
        {"Measure", "--duration", "TIME", "Measure this long and report; the program goes on", run | ab | tune,
         [](Options& o, Text v) { o.duration = positive_duration(v); }},
        {"Measure", "--report-every", "TIME", "Also report what there is so far, this often", run,
         [](Options& o, Text v) { o.report_every = positive_duration(v); }},

        {"Frames", "--deadline", "TIME", "Count the frames whose latency is longer", any_measuring,
         [](Options& o, Text v) { o.settings.deadline = parse_duration(v); }},
        {"Frames", "--frame-kernel", "NAME[:N]", "Each launch of this kernel begins a frame, or every Nth does", any_measuring,
         [](Options& o, Text v) { o.settings.frame_kernel = frame_marker(v); }},
        {"Frames", "--last-stage", "NAME", "A frame without this region is lost (default: learned)", any_measuring,
         [](Options& o, Text v) { o.settings.last_stage = non_empty(v); }},

        {"Power", "--rails", "NAMES", "Read only these rails, or those of these sources", any_measuring | rails,
         [](Options& o, Text v) { o.settings.rails = split_list(non_empty(v)); }},
        {"Power", "--rail-file", "NAME:UNIT:PATH", "Add a meter whose reading is in a file",
         any_measuring | rails, [](Options& o, Text v) { parse_rail_file(v), o.settings.rail_files.push_back(v); }, repeats},
        {"Power", "--sysfs", "FOLDER", "Stands for /sys", any_measuring | rails,
         [](Options& o, Text v) { o.settings.sysfs = non_empty(v); }},
        {"Power", "--power-time", "TIME", "Repeat a body this long for its energy (default 0.9s)", repeating,
         [](Options& o, Text v) { o.settings.power_time = positive_duration(v); }},

        {"Tune", "--tune", nullptr, "Search for the best values of each case's tunables", cases,
         [](Options& o, Text) { o.tune.searches = true; }},
        {"Tune", "--budget", "N|TIME", "Evaluations (default 100), or a time such as 30s, for each search", cases | tune,
         add_budget},
        {"Tune", "--objective", "WHAT", "What to improve: kernel (default, if one runs), wall, energy or a key, as --log-level=debug shows them", cases | tune,
         [](Options& o, Text v) { o.tune.objective = non_empty(v); }},
        {"Tune", "--strategy", "NAME", "model (default), random or exhaustive", cases | tune, [](Options& o, Text v) {
             o.tune.strategy = static_cast<Strategy>(parse_choice(v, {strategy_names.begin(), strategy_names.end()}));
         }},
        {"Tune", "--presets", "FILE", "Keeps the winners; a plain run uses them", cases | tune,
         [](Options& o, Text v) { o.tune.presets = non_empty(v); }},
        {"Tune", "--tune-log", "FILE", "Keeps every trial, so that a search resumes", cases | tune,
         [](Options& o, Text v) { o.tune.log = non_empty(v); }},
        {"Tune", "--where", "CONDITION", "Try only points where it holds, as in 'x * y <= 256'", tune,
         [](Options& o, Text v) { o.tune.restrictions.push_back(non_empty(v)); }, repeats},
        {"Tune", "--replay", "FILE", "Search a recorded space (CSV, Kernel Tuner cache or T4), and run nothing", tune,
         [](Options& o, Text v) { o.tune.replay = non_empty(v); }},
        {"Tune", "--decimal", "point|comma", "The decimal mark of that file, where it cannot be told", tune,
         [](Options& o, Text v) { o.tune.decimal = static_cast<DecimalMark>(1 + parse_choice(v, {"point", "comma"})); }},

        {"Judge", "--threshold", "SHARE", "A smaller change is not slower or faster (default 5%)", judging,
         [](Options& o, Text v) { o.threshold = parse_share(v); }},
        {"Judge", "--gate", "REGEX", "Judge the keys that hold a match, in place of the totals; 'clgauge report --log-level=debug' shows keys", judging,
         [](Options& o, Text v) { o.gate = Pattern{v}; }},
        {"Judge", "--budget", "TIME", "Start no pair after this (default 25s, or what one verdict takes)", ab,
         [](Options& o, Text v) { o.budget = positive_duration(v); }},
        {"Judge", "--pairs", "N", "Run this many pairs of each case, and judge once", ab,
         [](Options& o, Text v) { o.pairs = parse_count(v, 1, 1000); }},

        {"Write", "--log-format", "FORMAT", "pretty (default), json, csv or none", devices | rails,
         [](Options& o, Text v) { choose_log_format(o, v, {"pretty", "json", "csv", "none"}); }},
        {"Write", "--log-format", "FORMAT", "pretty (default), json or none", tune,
         [](Options& o, Text v) { choose_log_format(o, v, {"pretty", "json", "none"}); }},
        {"Write", "--log-format", "FORMAT", "pretty, json, csv, gbench or none", measuring | merge,
         [](Options& o, Text v) { choose_log_format(o, v, {"pretty", "json", "csv", "gbench", "none"}); }},
        {"Write", "--log-format", "FORMAT", "pretty (default), markdown, json or none", judging,
         [](Options& o, Text v) { choose_log_format(o, v, {"pretty", "markdown", "json", "none"}); }},
        {"Write", "--log-format", "FORMAT", "pretty, json, csv, gbench, markdown, html or none", report,
         [](Options& o, Text v) { choose_log_format(o, v, {"pretty", "json", "csv", "gbench", "markdown", "html", "none"}); }},
        {"Write", "--log-level", "LEVEL", "error, warning, info (default) or debug, which shows every row with its key",
         with_results | judging, [](Options& o, Text v) {
             o.write.log_level = parse_log_level(v);
         }},
        {"Write", "--log-file", "FILE", "Send the log there", with_results | judging,
         [](Options& o, Text v) { o.write.log_file = non_empty(v); }},
        {"Write", "--json-file", "FILE", "Also write JSON; in any path, %r is the rank and %p the process id",
         with_results | judging, name_file<Format::json>},
        {"Write", "--csv-file", "FILE", "Also write CSV", with_results, name_file<Format::csv>},
        {"Write", "--pretty-file", "FILE", "Also write the table", with_results | judging, name_file<Format::pretty>},
        {"Write", "--gbench-file", "FILE", "Also write Google Benchmark's JSON", with_results, name_file<Format::gbench>},
        {"Write", "--markdown-file", "FILE", "Also write a comparison as Markdown, for a pull request", judging | report,
         name_file<Format::markdown>},
        {"Write", "--html-file", "FILE", "Also write a page with charts, which works offline", with_results | judging,
         name_file<Format::html>},
        {"Write", "--trials-file", "FILE", "Also write each point that a search tried, as CSV", cases | tune | report | merge,
         name_file<Format::trials_csv>},
        {"Write", "--t4-file", "FILE", "The same in T4, which other tuners read", cases | tune | report | merge,
         name_file<Format::t4>},
        {"Write", "--trace-file", "FILE", "Also write a timeline, for ui.perfetto.dev", measuring,
         [](Options& o, Text v) { o.write.trace.path = non_empty(v); }},
        {"Write", "--trace-limit", "SIZE", "The timeline stops at this size (default 512MB)", measuring,
         [](Options& o, Text v) { o.write.trace.limit = parse_size(v); }},
        {"Write", "--results-dir", "FOLDER", "Also write JSON there, under a name of this process's own", measuring,
         [](Options& o, Text v) { o.write.results_dir = non_empty(v); }},
        {"Write", "--sources-dir", "FOLDER", "Also write each program's source, build options and build log there", run,
         [](Options& o, Text v) { o.write.sources_dir = non_empty(v); }},
    };
}
// clang-format on

} // namespace flag_table
} // namespace

std::vector<Flag> flags_of(ProgramKind program_kind) {
    std::vector<Flag> flags = flag_table::all_flags();
    const auto is_foreign = [&](const Flag& flag) {
        return (flag.program_kinds & static_cast<unsigned>(program_kind)) == 0;
    };
    flags.erase(std::remove_if(flags.begin(), flags.end(), is_foreign), flags.end());
    return flags;
}

} // namespace clgauge::detail
