#include "results/tuning_json.hpp"

namespace clgauge::detail {

Json trial_json(const Trial& trial) {
    Json json{{"parameters", to_json(trial.point)},
              {"invalidity", invalidity_names[static_cast<std::size_t>(trial.invalidity)]}};
    set_known(json, "value", trial.value);
    set_known(json, "reason", trial.reason);
    set_known(json, "build_ns", trial.build_ns);
    if (trial.spent_ns != 0) {
        json["spent_ns"] = trial.spent_ns;
    }
    if (trial.rejected != 0) {
        json["rejected"] = trial.rejected;
    }
    if (trial.cut_short) {
        json["cut_short"] = true;
    }
    if (trial.more_is_better) {
        json["more_is_better"] = true;
    }
    if (!trial.runtimes.empty()) {
        json["runtimes"] = trial.runtimes;
    }
    if (!trial.samples.empty()) {
        json["samples"] = trial.samples;
    }
    return json;
}

Trial trial_of(const StoredJson& json) {
    Trial trial{entries_of(json.at("parameters")),
                enumerator<Invalidity>(invalidity_names, json.at("invalidity").get<std::string>()),
                known<double>(json, "value"),
                json.value("reason", ""),
                json.value("runtimes", std::vector<double>{}),
                known<std::uint64_t>(json, "build_ns"),
                json.value("spent_ns", std::uint64_t{0}),
                json.value("cut_short", false),
                json.value("more_is_better", false),
                json.value("samples", std::vector<double>{}),
                known<std::uint64_t>(json, "rejected").value_or(0)};
    if ((trial.invalidity == Invalidity::correct) != (trial.value.value_or(0) > 0)) {
        throw Error{"a trial must have a value over 0 if it is correct, and none otherwise"};
    }
    return trial;
}

Json speed_up_json(const SpeedUp& speed_up) {
    return {{"parameters", to_json(speed_up.point)},
            {"ratio", speed_up.ratio},
            {"low", speed_up.interval.low},
            {"high", speed_up.interval.high},
            {"pairs", speed_up.pairs}};
}

void add_tuning(Json& json, const TestResult& test) {
    for (const Standing& standing : test.standings) {
        json["standings"].push_back({{"name", standing.name}, {"passed", standing.passed}});
        set_known(json["standings"].back(), "wall_ns", standing.wall_ns);
        set_known(json["standings"].back(), "kernel_ns", standing.kernel_ns);
    }
    if (!test.tuned.empty()) {
        json["tuned"] = to_json(test.tuned);
    }
    set_known(json, "kernel_hash", kernel_hash_text(test.kernel_hash));
    set_known(json, "build_ns", test.build_ns);
    if (test.invalidity) {
        json["invalidity"] = invalidity_names[static_cast<std::size_t>(*test.invalidity)];
    }
    if (test.cut_short) {
        json["cut_short"] = true;
    }
    if (!test.search) {
        return;
    }
    const SearchRecord& record = *test.search;
    Json& search = json["search"] = {{"objective", record.objective},
                                     {"unit", record.unit},
                                     {"strategy", record.strategy},
                                     {"evaluations", record.evaluations},
                                     {"resumed", record.resumed}};
    for (const auto& [key, trial] : {std::pair{"best", &record.best}, {"default", &record.untuned}}) {
        if (*trial) {
            search[key] = trial_json(**trial);
        }
    }
    if (record.speed_up) {
        search["speed_up"] = speed_up_json(*record.speed_up);
    }
    if (record.kept_preset) {
        search["kept_preset"] = to_json(*record.kept_preset);
    }
    for (const auto& [key, trials] : {std::pair{"finalists", &record.finalists}, {"trials", &record.trials}}) {
        search[key] = Json::array();
        std::transform(trials->begin(), trials->end(), std::back_inserter(search[key]), trial_json);
    }
}

void read_tuning(const StoredJson& json, TestResult& test) {
    for (const auto& standing : member(json, "standings")) {
        test.standings.push_back({standing.at("name").get<std::string>(), standing.value("passed", false),
                                  known<double>(standing, "wall_ns"), known<double>(standing, "kernel_ns")});
    }
    test.tuned = entries_of(member(json, "tuned"));
    const std::string stored_hash = json.value("kernel_hash", "");
    std::string_view hash = stored_hash;
    test.kernel_hash = take_kernel_hash(hash);
    test.build_ns = known<std::uint64_t>(json, "build_ns");
    test.cut_short = json.value("cut_short", false);
    if (const auto word = known<std::string>(json, "invalidity")) {
        test.invalidity = enumerator<Invalidity>(invalidity_names, *word);
    }
    const auto& search = member(json, "search");
    if (search.empty()) {
        return;
    }
    SearchRecord& record = test.search.emplace();
    record.objective = search.value("objective", "");
    record.unit = search.value("unit", "");
    record.strategy = search.value("strategy", "");
    record.evaluations = search.value("evaluations", std::uint64_t{0});
    record.resumed = search.value("resumed", std::uint64_t{0});
    for (const auto& [key, trial] : {std::pair{"best", &record.best}, {"default", &record.untuned}}) {
        if (search.contains(key)) {
            *trial = trial_of(search[key]);
        }
    }
    if (const auto& speed_up = member(search, "speed_up"); !speed_up.empty()) {
        record.speed_up = SpeedUp{entries_of(speed_up.at("parameters")),
                                  speed_up.at("ratio").get<double>(),
                                  {speed_up.at("low").get<double>(), speed_up.at("high").get<double>()},
                                  count_of(speed_up.at("pairs"))};
    }
    if (search.contains("kept_preset")) {
        record.kept_preset = entries_of(search["kept_preset"]);
    }
    for (const auto& [key, trials] : {std::pair{"finalists", &record.finalists}, {"trials", &record.trials}}) {
        for (const auto& trial : member(search, key)) {
            trials->push_back(trial_of(trial));
        }
    }
}

} // namespace clgauge::detail
