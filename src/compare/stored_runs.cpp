#include "compare/stored_runs.hpp"

#include "results/json.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Removes the tests that have been seen before, since a copy would pass for a run that agrees perfectly. Returns
/// whether there was one. No two real runs have the same wall times to the nanosecond.
bool remove_copies(Results& results, std::set<std::size_t>& seen) {
    std::vector<std::string> texts;
    std::string file = results.context.date;
    for (TestResult& test : results.tests) {
        test.host.clear();
        file += texts.emplace_back(test.name + to_json_line(test));
    }
    const std::size_t file_hash = std::hash<std::string>{}(file);
    std::vector<TestResult> fresh;
    bool is_copy = false;
    for (std::size_t place = 0; place < texts.size(); ++place) {
        TestResult& test = results.tests[place];
        if (test.program || test.total_of(Subject::wall_time) != nullptr) {
            // A test that ran once has a single short time, which may repeat by chance, so its whole file counts.
            const bool has_long_time = test.cold_ns || test.whole_program;
            is_copy = !seen.insert(std::hash<std::string>{}(texts[place]) ^ (has_long_time ? 0 : file_hash)).second;
        } else {
            is_copy = is_copy && test.whole_program; // A program's processes go with its totals.
        }
        if (!is_copy) {
            fresh.push_back(std::move(test));
        }
    }
    results.tests = std::move(fresh);
    return results.tests.size() != texts.size();
}

/// A program that had not ended when its file was last written has done only a part of its work.
void mark_partial(TestResult& test) {
    test.measurements = transformed(test.measurements, [](Measurement measurement) {
        measurement.details().partial = measurement.details().partial || measurement.kind() == Measurement::Kind::total;
        return measurement;
    });
}

} // namespace

void StoredRuns::add(Side side, const std::string& path, Results results) {
    SideFiles& files = sides_[side];
    evidence_.add_context(side, results.context);
    if (const std::string command = command_text(results.context.command); results.complete) {
        files.complete.insert(command);
    } else {
        files.incomplete.emplace(command, path);
    }
    if (const std::optional<Shards>& shards = results.context.shards) {
        files.shards.insert(shards->held.begin(), shards->held.end());
        files.shard_count = shards->count;
    }
    if (remove_copies(results, files.fingerprints)) {
        files.copy = path;
    }
    std::vector<TestResult> programs;
    for (TestResult& test : results.tests) {
        if (!test.whole_program) {
            evidence_.add(side, test);
            continue;
        }
        if (!results.complete) {
            mark_partial(test);
        }
        programs.push_back(std::move(test));
    }
    matcher_.learn(side, programs);
    files.programs.push_back(std::move(programs));
}

bool StoredRuns::lacks_shard() const {
    const auto& [before, after] = sides_;
    return after.shards.size() < after.shard_count &&
           (before.shards != after.shards || before.shard_count != after.shard_count);
}

std::vector<std::string> StoredRuns::finish() {
    std::vector<std::string> notes;
    for (const Side side : both_sides) {
        SideFiles& files = sides_[side];
        for (std::vector<TestResult>& tests : files.programs) {
            matcher_.align(side, tests);
            for (const TestResult& test : tests) {
                evidence_.add(side, test);
            }
        }
        if (!files.incomplete.empty()) {
            notes.push_back(fmt::format("'{}' is incomplete", files.incomplete.begin()->second));
        }
        if (files.copy) {
            notes.push_back(fmt::format("a run that is stored twice, as in '{}', counts once", *files.copy));
        }
    }
    const SideFiles& after = sides_[new_side];
    if (lacks_shard()) {
        notes.push_back(fmt::format("the new side has {} of {} shards", after.shards.size(), after.shard_count));
    }
    const auto never_finished = [&](const auto& run) { return after.complete.count(run.first) == 0; };
    if (lacks_shard() || std::any_of(after.incomplete.begin(), after.incomplete.end(), never_finished)) {
        evidence_.note_cut_off();
    }
    return notes;
}

} // namespace clgauge::detail
