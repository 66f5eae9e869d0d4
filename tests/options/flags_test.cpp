#include "framework/plan.hpp"
#include "options/flag_values.hpp"
#include "options/flags.hpp"
#include "os/program_name.hpp"
#include "results/unique_names.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;

namespace {

Words planned(Words flags) {
    const auto nothing = [](Test&) {};
    static const std::deque<CaseDefinition> cases{
        {"A/one", nothing, zip(values("size", {1, 2}), values("name", {"x", "y"})), {}, {}, {}, Mode::all, {}, {}},
        {"A/two", nothing, product(values("size", {1, 2}), values("on", {true})), {}, {}, {}, Mode::precommit, {}, {}},
        {"B/slow", nothing, {}, {}, {}, {}, Mode::nightly, {}, {}}};
    flags.insert(flags.begin(), "program");
    Words names;
    for (const PlannedCase& row : plan_cases(cases, parse_flags(ProgramKind::cases, flags).choose)) {
        names.push_back(row.name);
    }
    return names;
}

} // namespace

TEST_CASE("flags choose cases") {
    CHECK(planned({"--filter", "two.*2"}) == Words{"A/two@size=2:on=true"});
    CHECK(planned({"--mode=NIGHTLY", "--filter-id=1,3,..."}) == Words{"A/one@size=2:name=y", "B/slow"});
    CHECK(planned({"--case=A/one@size=1:name=x", "--case=B/slow", "--mode=all"}).size() == 2);
    CHECK(planned({"--set", "size=9, 1e3,9", "--case=A/two", "--set=on=False"}) ==
          Words{"A/two@size=9:on=false", "A/two@size=1000:on=false"});
    CHECK(planned({"--set=size=9", "--case=A/one"}) == Words{"A/one@size=9:name=x", "A/one@size=9:name=y"});
}

TEST_CASE("a slip names its cause and the nearest spelling") {
    const auto [flag, message] =
        GENERATE(table<const char*, const char*>({{"--iteration=3", "Did you mean '--iterations'?"},
                                                  {"--iterations=-1", "'-1' is not a whole number"},
                                                  {"--iterations=0x10", "not a whole number"},
                                                  {"--iterations", "needs a value"},
                                                  {"--json-file=", "empty"},
                                                  {"--timeout=soon", "such as 2, 0.5s"},
                                                  {"--precision=0.2", "could mean 0.2% or 20%"},
                                                  {"--mode=nighty", "Did you mean 'nightly'?"},
                                                  {"--filter=(", "not a valid regex"},
                                                  {"--filter=*one", "Did you mean '.*one'?"},
                                                  {"--filter=A/ome", "Did you mean 'A/one'?"},
                                                  {"--filter=slow", "--mode=all"},
                                                  {"--case=A/to", "Did you mean 'A/two'?"},
                                                  {"--filter-id=9", "the last is 4"},
                                                  {"--filter-id=3,...,1", "not a list of ids"},
                                                  {"--set=sise=1", "Did you mean 'size'?"},
                                                  {"--set=size=big", "'big' is not a number"},
                                                  {"--set=size", "such as size=640"}}));
    const std::string error = error_of([flag = flag] { planned({flag}); });
    INFO(error);
    CHECK(contains(error, message));
}

TEST_CASE("what is not ours is left for the test framework or the program") {
    CHECK(parse_flags(ProgramKind::tests, {"t", "[tag]", "--iterations", "3", "--order", "lex", "--each-test"}).rest ==
          Words{"[tag]", "--order", "lex"});
    CHECK(parse_flags(ProgramKind::run, {"r", "--sample=2", "--", "p", "--sample=3", "--help"}).rest ==
          Words{"p", "--sample=3", "--help"});
    CHECK(parse_flags(ProgramKind::run, {"r", "--skip", "1.5", "p", "--"}).rest == Words{"p", "--"});
    CHECK(parse_flags(ProgramKind::compare, {"c", "a", "--gate=x", "--", "-b"}).rest == Words{"a", "-b"});
    CHECK(parse_flags(ProgramKind::compare, {"c", "-", "--gate", "x", "b"}).rest == Words{"/dev/stdin", "b"});
    CHECK(parse_flags(ProgramKind::ab, {"a", "old", "--x=", "--vs", "new", "--", "-h", ""}).rest ==
          Words{"old", "--x=", "--vs", "new", "--", "-h", ""});
    const Options session = parse_flags(ProgramKind::session, {"s", "-host", "++", "--a=", "--ros-args", "--log-level",
                                                               "fatal", "--", "--seed=4", "[a,b]"});
    CHECK(session.rest == Words{"-host", "++", "--a=", "--ros-args", "--log-level", "fatal", "--", "[a,b]"});
    CHECK(session.settings.seed == 4);
}

TEST_CASE("a flag never takes for its value a word that was not meant as one") {
    const auto error = [](const Words& words) { return error_of([&] { parse_flags(ProgramKind::run, words); }); };
    CHECK(contains(error({"r", "--json-file=", "program"}), "its value is empty"));
    CHECK(contains(error({"r", "--json-file", "--", "program"}), "--json-file needs a value"));
    CHECK(contains(error({"r", "--json-file", "--seed=1", "program"}), "--json-file needs a value"));
    CHECK(contains(error({"r", "--sampel", "3", "program"}), "Did you mean '--sample'?"));
    CHECK(contains(error({"r", "-x", "program"}), "unknown flag '-x'"));
    CHECK(parse_flags(ProgramKind::cases, {"c", "--cold=", "--seed=1"}).settings.cold);
    CHECK(parse_flags(ProgramKind::run, {"r", "--last-stage=--x", "p"}).settings.last_stage == "--x");
    CHECK(parse_flags(ProgramKind::run, {"r", "--last-stage", "[a,b]", "p"}).settings.last_stage == "[a,b]");
}

TEST_CASE("a flag wins over its variable, and a switch can be turned off") {
    setenv("CLGAUGE_COLD", "true", 1);
    setenv("CLGAUGE_RAIL_FILE", "a:W:a\nb:W:b", 1);
    const Settings from_variables = parse_flags(ProgramKind::cases, {"c"}).settings;
    const Settings from_flags = parse_flags(ProgramKind::cases, {"c", "--cold=0", "--rail-file=c:W:c"}).settings;
    unsetenv("CLGAUGE_COLD");
    unsetenv("CLGAUGE_RAIL_FILE");
    CHECK(from_variables.cold);
    CHECK(from_variables.rail_files == Words{"a:W:a", "b:W:b"});
    CHECK(!from_flags.cold);
    CHECK(from_flags.rail_files == Words{"c:W:c"});
}

TEST_CASE("ab and tune take each flag that tells run how to measure") {
    const ProgramKind program_kind = GENERATE(ProgramKind::ab, ProgramKind::tune);
    for (const Flag& flag : flags_of(ProgramKind::run)) {
        INFO(flag.name);
        const bool is_of_output =
            flag.group == std::string{"Write"} || flag.name == "--report-every" || flag.name == "--list-instruments";
        CHECK((is_of_output || (flag.program_kinds & static_cast<unsigned>(program_kind)) != 0));
    }
}

TEST_CASE("an everyday regex is searched to the end of a long name") {
    std::string name = "Suite/case@";
    for (int i = 0; i < 30; ++i) {
        name += "axis=a:";
    }
    CHECK(!Pattern{".*=.*=.*=.*F16"}.is_in(name));
    CHECK(Pattern{".*=.*=.*=.*F16"}.is_in(name + "F16"));
    CHECK(Pattern{".*"}.is_in(""));
    CHECK(Pattern{".*?x|case"}.is_in(name));
}

TEST_CASE("times take units") {
    CHECK(parse_duration("2") == 2s);
    CHECK(parse_duration("0.5s") == 500ms);
    CHECK(parse_duration(" 250 MS") == 250ms);
    CHECK(parse_duration("10m") == 10min);
}

TEST_CASE("random values are read within their bounds, or refused with an Error") {
    std::mt19937 random{7};
    const Words pieces{"1",   "0",   "99999999999999999999", ",", "...", ".", "-", "e9", "s", "ms", " ", "=",
                       "nan", "\xff"};
    int accepted = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text;
        for (auto left = random() % 5; left > 0; --left) {
            text += pieces[random() % pieces.size()];
        }
        bool holds = true;
        accepted += static_cast<int>(
            error_of([&] { holds = parse_duration(text) >= 0s && parse_duration(text) <= 8760h; }).empty());
        error_of([&] { holds = holds && parse_count(text, 1, 100) - 1 < 100; });
        error_of([&] { holds = holds && std::isfinite(parse_value(text, 1).as<double>().value()); });
        error_of([&] { holds = holds && !parse_override(text).values.empty(); });
        error_of([&] {
            for (const IdRange& range : parse_ids(text)) {
                holds = holds && range.first <= range.last;
            }
        });
        if (!holds) {
            FAIL(text);
        }
    }
    CHECK(accepted > 100);
}

TEST_CASE("repeated names are numbered, and never clash") {
    UniqueNames names;
    Words taken;
    for (const char* const name : {"a", "a#2", "a", "a", "a#2"}) {
        taken.push_back(names.take(name));
    }
    CHECK(taken == Words{"a", "a#2", "a#3", "a#4", "a#2#2"});
}

TEST_CASE("a process is named after its script") {
    CHECK(program_name({"/usr/bin/python3.11", "-u", "-W", "ignore", "dir/train.py", "x"}) == "train.py");
    CHECK(program_name({"python", "-m", "pytest"}) == "pytest");
    CHECK(program_name({"sh", "-ec", "echo a/b"}) == "sh");
    CHECK(program_name({"./bench", "input.txt"}) == "bench");
}
