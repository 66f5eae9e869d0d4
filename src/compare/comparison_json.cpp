// Maps each field of a comparison to its name in the JSON, and back.
#include "compare/comparison_json.hpp"

#include "results/json_building.hpp"
#include "results/json_reading.hpp"

namespace clgauge::detail {

std::string comparison_json(const Comparison& comparison) {
    const auto name_of = [](Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; };
    Json json{{"old", comparison.old_side},        {"new", comparison.new_side}, {"paired", comparison.is_paired},
              {"threshold", comparison.threshold}, {"notes", comparison.notes},  {"cases", Json::array()},
              {"unmatched", Json::array()}};
    for (const CaseComparison& compared : comparison.cases) {
        Json keys = Json::array();
        for (const Judgement& judgement : compared.keys) {
            Json& key = keys.emplace_back(Json{{"key", judgement.key},
                                               {"label", judgement.label},
                                               {"unit", judgement.unit},
                                               {"old", to_json(judgement.before)},
                                               {"new", to_json(judgement.after)},
                                               {"verdict", name_of(judgement.verdict)}});
            if (judgement.more_is_better) {
                key["more_is_better"] = true;
            }
            if (judgement.statistic != Statistic::median) {
                key["statistic"] = statistic_names[static_cast<std::size_t>(judgement.statistic)];
            }
            set_known(key, "ratio", judgement.ratio);
            if (judgement.interval) {
                key["interval"] = {judgement.interval->low, judgement.interval->high};
            }
            set_known(key, "p", judgement.p);
            set_known(key, "reason", judgement.reason);
        }
        json["cases"].push_back({{"name", compared.name},
                                 {"verdict", name_of(compared.verdict())},
                                 {"old_runs", compared.old_runs},
                                 {"new_runs", compared.new_runs},
                                 {"keys", std::move(keys)},
                                 {"changes", compared.changes}});
    }
    for (const Unmatched& alone : comparison.unmatched) {
        json["unmatched"].push_back(
            {{"name", alone.name}, {"status", absence_names[static_cast<std::size_t>(alone.absence)]}});
        set_known(json["unmatched"].back(), "reason", alone.reason);
    }
    for (const Doubt& doubt : comparison.doubts) {
        json["not_cleared"].push_back({{"cause", doubt_cause_names[static_cast<std::size_t>(doubt.cause)]},
                                       {"cases", doubt.cases},
                                       {"reason", doubt.reason}});
    }
    return indented({{"format", 1}, {"comparison", std::move(json)}});
}

Comparison comparison_of(const Document& document) {
    using Texts = std::vector<std::string>;
    return document.within("its comparison", [&] {
        const StoredJson& json = document.json.at("comparison");
        Comparison comparison;
        comparison.old_side = json.value("old", "");
        comparison.new_side = json.value("new", "");
        comparison.is_paired = json.value("paired", false);
        comparison.threshold = json.value("threshold", 0.0);
        comparison.notes = json.value("notes", Texts{});
        for (const StoredJson& entry : json.at("cases")) {
            CaseComparison& compared = comparison.cases.emplace_back(CaseComparison{entry.at("name").get<std::string>(),
                                                                                    count_of(entry.at("old_runs")),
                                                                                    count_of(entry.at("new_runs")),
                                                                                    {},
                                                                                    entry.value("changes", Texts{})});
            for (const StoredJson& key : entry.at("keys")) {
                const auto interval = known<std::pair<double, double>>(key, "interval");
                compared.keys.push_back(
                    {key.at("key").get<std::string>(), key.value("label", ""), key.value("unit", ""),
                     key.at("old").get<double>(), key.at("new").get<double>(), known<double>(key, "ratio"),
                     interval ? std::optional{Interval{interval->first, interval->second}} : std::nullopt,
                     known<double>(key, "p"), enumerator<Verdict>(verdict_names, key.value("verdict", "")),
                     key.value("reason", ""), key.value("more_is_better", false),
                     enumerator<Statistic>(statistic_names, key.value("statistic", "median"))});
            }
        }
        for (const StoredJson& alone : member(json, "unmatched")) {
            comparison.unmatched.push_back({alone.at("name").get<std::string>(),
                                            enumerator<Absence>(absence_names, alone.value("status", "")),
                                            alone.value("reason", "")});
        }
        for (const StoredJson& doubt : member(json, "not_cleared")) {
            comparison.doubts.push_back({enumerator<DoubtCause>(doubt_cause_names, doubt.value("cause", "")),
                                         doubt.value("cases", Texts{}), doubt.value("reason", "")});
        }
        return comparison;
    });
}

} // namespace clgauge::detail
