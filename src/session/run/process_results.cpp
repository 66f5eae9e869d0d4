// Cuts recordings to the measured window, sums them, and notes what their totals lack.
#include "session/run/process_results.hpp"

#include "opencl/errors.hpp"
#include "results/unique_names.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Processes that one signal kills end this close together. A process may also be seen to end just after its parent.
constexpr std::uint64_t ends_together_ns = 20'000'000;

Recording whole_program(const ProgramRun& run, const std::string& name) {
    Recording whole{
        name,    run.process, std::max(run.start, run.from), std::min(run.now, run.until), run.ending.has_value(),
        nullptr, {}};
    whole.end_uncertainty = run.end_uncertainty;
    return whole;
}

Recording sum_of(const ProgramRun& run, const std::vector<Recording>& recordings) {
    Recording sum = whole_program(run, sum_of_processes_name);
    std::vector<const Activity*> activities;
    for (const Recording& recording : recordings) {
        if (recording.activity == nullptr) {
            sum.problem = fmt::format("nothing could be read of '{}'", recording.name);
            return sum;
        }
        activities.push_back(recording.activity.get());
    }
    sum.activity = std::make_shared<Activity>(sum_of_processes(activities));
    return sum;
}

void add_unseen_work(Recording& recording, const std::set<std::string>& sentences) {
    if (recording.activity != nullptr && !sentences.empty()) {
        Activity activity = *recording.activity;
        activity.unseen_work.insert(sentences.begin(), sentences.end());
        recording.activity = std::make_shared<Activity>(std::move(activity));
    }
}

std::string sentence_for_survivor(const std::string& name) {
    return fmt::format("'{}' was still running when the program ended, so the totals may lack some of its OpenCL work",
                       name);
}

/// Marks the processes that outlived the program. Returns a sentence for all that the program's totals lack.
std::set<std::string> mark_unseen_work(const ProgramRun& run, std::vector<Recording>& recordings) {
    std::set<std::string> sentences = run.unfollowed;
    if (!run.ending || run.now >= run.until) {
        return sentences; // Measuring did not end with the program, so nothing outlived it.
    }
    for (const std::string& name : run.survivors) {
        sentences.insert(sentence_for_survivor(name));
    }
    for (Recording& recording : recordings) {
        if (!recording.has_ended) {
            sentences.insert(sentence_for_survivor(recording.name));
            add_unseen_work(recording, {sentence_for_survivor(recording.name)});
        } else if (recording.end - recording.end_uncertainty > run.now + ends_together_ns) {
            sentences.insert(sentence_for_survivor(recording.name));
        }
    }
    return sentences;
}

void add_ending(TestResult& result, const ProgramRun& run) {
    const std::optional<ExitStatus>& ending = run.ending;
    if (run.overstayed) {
        result.status = Status::timed_out;
        result.errors.push_back(fmt::format("'{}' was still running after the --timeout of {:.3g} s", run.name,
                                            std::chrono::duration<double>{*run.overstayed}.count()));
    } else if (ending && !ending->is_clean()) {
        result.status = ending->signal != 0 ? Status::crashed : Status::failed;
        result.errors.push_back(fmt::format("'{}' {}", run.name, ending->describe()));
    }
}

std::string seconds(std::uint64_t ns) {
    return fmt::format("{:.2f} s", static_cast<double>(ns) / 1e9);
}

} // namespace

std::vector<TestResult> program_results(const ProgramRun& run, std::vector<Recording>& recordings,
                                        const ProgramInstruments& instruments) {
    if (run.now <= run.from) {
        TestResult result{run.name, {}, Status::skipped};
        result.whole_program = true;
        result.measurements.note(fmt::format("nothing was measured: the program ended after {}, before --skip was over",
                                             seconds(run.now - run.start)));
        add_ending(result, run);
        recordings = {whole_program(run, run.name)};
        return {result};
    }
    const auto is_outside = [&](const Recording& recording) {
        return recording.end <= run.from || recording.start >= run.until;
    };
    recordings.erase(std::remove_if(recordings.begin(), recordings.end(), is_outside), recordings.end());
    for (Recording& recording : recordings) {
        recording.start = std::max(recording.start, run.from);
        recording.end = std::min(recording.end, run.until);
    }
    const std::set<std::string> unseen_work = mark_unseen_work(run, recordings);
    const std::size_t processes = recordings.size();
    if (processes > 1) {
        recordings.insert(recordings.begin(), sum_of(run, recordings));
    } else if (processes == 0) {
        recordings.push_back(whole_program(run, run.name));
        recordings.back().problem = "no OpenCL call was seen";
    }
    add_unseen_work(recordings.front(), unseen_work);

    const bool is_whole = run.ending && run.from <= run.start && run.now <= run.until;
    std::vector<TestResult> results;
    UniqueNames names;
    for (Recording& recording : recordings) {
        const bool is_program = recording.process == run.process;
        if (is_whole && is_program && results.empty()) {
            recording.cpu_time = run.ending->cpu_time;
        }
        TestResult result = instruments.replay(recording);
        result.name = names.take(recording.name);
        if (is_program || results.empty()) {
            add_ending(result, run);
        }
        if (recording.end_uncertainty != 0 && recording.end < run.until) {
            result.measurements.note(fmt::format("it ended while clgauge was held up and left no word of when, so its "
                                                 "wall time may be up to {} too long",
                                                 seconds(recording.end_uncertainty)));
        }
        results.push_back(std::move(result));
    }
    const Recording whole = whole_program(run, run.name);
    instruments.add_machine(results, {recordings.end() - static_cast<std::ptrdiff_t>(processes), recordings.end()},
                            whole.start, whole.end);
    TestResult& first = results.front();
    const Recording& leading = recordings.front();
    for (const std::string& sentence : unseen_work) {
        first.measurements.note(sentence); // The note is added whichever instruments were chosen.
    }
    const bool launched_nothing =
        processes == 0 || (leading.activity != nullptr && leading.activity->launch_count == 0 &&
                           leading.activity->unknown_commands.count == 0 && leading.regions.empty());
    if (launched_nothing && unseen_work.empty() && first.status != Status::crashed && !run.overstayed &&
        (instruments.shown() & wants::commands) != 0) {
        const bool has_opencv = leading.activity != nullptr && leading.activity->has_opencv;
        first.measurements.note(has_opencv       ? std::string{"no kernel was launched. "} + opencv_hint
                                : processes == 0 ? "no kernel was launched: the program made no OpenCL call"
                                                 : "no kernel was launched");
    }
    first.program = {run.name, whole.end - whole.start, processes == 1 && leading.process != run.process};
    if (first.program->is_wrapper) {
        first.infos.push_back(
            fmt::format("this is the one process of '{}' that used OpenCL or regions; all of it ran for {}", run.name,
                        seconds(run.now - run.start)));
        if (std::any_of(first.measurements.begin(), first.measurements.end(),
                        [](const auto& entry) { return entry.second.details().sensor.has_value(); })) {
            first.infos.push_back("the energy is for all of '" + run.name + "'");
        }
    }
    if (processes > 1) {
        first.infos.push_back(
            fmt::format("the sum over {} processes; the wall clock is the whole program's", processes));
    }
    if (!is_whole) {
        first.infos.push_back(fmt::format("measured from {} to {} after the start",
                                          seconds(std::max(run.from, run.start) - run.start),
                                          seconds(std::min(run.now, run.until) - run.start)));
    }
    return results;
}

} // namespace clgauge::detail
