#include "measure/turns.hpp"

#include "measure/sampling_loop.hpp"

#include <fmt/format.h>
#include <list>

namespace clgauge::detail {
namespace {

/// A turn lasts at least this long, or a fast body would take most of its samples after a slow one had finished.
constexpr std::chrono::milliseconds least_turn{5};

class ImplementationRun {
public:
    ImplementationRun(const Implementation& implementation, Measurer& measurer, bool allows_rejected,
                      const CheckProbe& probe, bool is_reference)
        : implementation_(implementation), measurer_(measurer), allows_rejected_(allows_rejected), probe_(probe),
          is_reference_(is_reference),
          loop_(measurer.settings(), measurer.wait(), set_up_of(implementation), implementation.body),
          result_(implementation.name) {
        loop_.stop_at_rejection(!allows_rejected);
    }

    bool wants_a_turn() const { return result_.errors.empty() && !stop_; }

    void begin() {
        const auto warm_up = [&] {
            measurer_.forget_earlier_commands();
            loop_.warm_up(result_);
        };
        // Without a warm-up, the body's first call comes in its first turn.
        measurer_.settings().warmup == 0U ? attempt(warm_up) : call_body(warm_up);
        attempt([&] {
            instruments_ = measurer_.new_instruments(result_);
            profiler_.test_start(result_.batch);
            has_started_ = true;
        });
    }

    void take_turn() {
        call_body([&] {
            const std::uint64_t end = measurer_.settings().iterations ? 0 : steady_ns_after(least_turn);
            do {
                stop_ = measurer_.iterate(loop_, profiler_);
            } while (!stop_ && steady_ns() < end);
        });
    }

    TestResult end() {
        attempt([&] {
            loop_.describe(result_, *stop_);
            // One more call makes sure that the devices in use and the checked output are this implementation's.
            measurer_.forget_earlier_commands();
            loop_.time_of_a_call();
            loop_.run_own_passes(profiler_);
        });
        if (has_started_) {
            profiler_.test_stop();
        }
        attempt([&] {
            Measurer::read(result_, instruments_);
            loop_.add_overhead(result_);
            measurer_.warn(result_, loop_.observations());
            check();
        });
        if (result_.errors.empty()) {
            return std::move(result_);
        }
        TestResult failed{result_.name};
        failed.errors = result_.errors;
        return failed;
    }

private:
    /// The check must fail just before the first calls and pass just after, with no other implementation in between.
    template <typename Step>
    void call_body(Step step) {
        if (std::exchange(has_been_called_, true)) {
            attempt(step);
            return;
        }
        measurer_.forget_earlier_commands();
        attempt([&] { probe_check(); });
        attempt(step);
        attempt([&] { check(); });
    }

    /// The reference is taken to be right, so it needs no proof.
    void probe_check() {
        if (const std::optional<std::string> flaw = probe_(implementation_)) {
            (is_reference_ ? result_.infos : result_.errors).push_back(*flaw);
        } else if (!is_reference_ && !implementation_.check.looks_at_anything()) {
            result_.infos.push_back(fmt::format(
                "'{}' has no check of its own, so it may be fast because it is wrong. Give it one.", result_.name));
        }
    }

    void check() {
        if (const Check outcome = implementation_.check ? implementation_.check() : Check{}; !outcome) {
            result_.errors.push_back(outcome.message);
        }
    }

    template <typename Step>
    void attempt(Step step) {
        if (!result_.errors.empty()) {
            return;
        }
        try {
            step();
        } catch (const std::exception& error) {
            result_.errors.push_back(fmt::format("it threw an exception: {}", error.what()));
        }
        if (const std::optional<Rejection> rejection = take_rejections(); rejection && !allows_rejected_) {
            result_.errors.push_back(rejection->message);
        }
    }

    const Implementation& implementation_;
    Measurer& measurer_;
    bool allows_rejected_;
    const CheckProbe& probe_;
    bool is_reference_;
    InstrumentSet instruments_{no_wait}; ///< It is filled after the warm-up.
    Profiler& profiler_ = instruments_.profiler();
    SamplingLoop loop_;
    TestResult result_;
    std::optional<StopReason> stop_;
    bool has_started_ = false;
    bool has_been_called_ = false;
};

} // namespace

void check_implementations(const std::vector<Implementation>& implementations) {
    if (implementations.empty()) {
        throw Error{"compare needs at least one implementation"};
    }
    std::set<std::string> names;
    for (const Implementation& each : implementations) {
        if (!each.body || each.name.empty() || each.name.find_first_of("/@") != std::string::npos ||
            !names.insert(each.name).second) {
            throw Error{
                fmt::format("the implementation '{}' needs a body, and a name of its own with no / or @", each.name)};
        }
    }
}

std::vector<TestResult> measure_in_turns(const std::vector<Implementation>& implementations, Measurer& measurer,
                                         bool allows_rejected, const CheckProbe& probe) {
    std::list<ImplementationRun> runs;
    std::vector<ImplementationRun*> waiting;
    for (const Implementation& implementation : implementations) {
        const bool is_reference = runs.empty() && implementations.size() > 1;
        waiting.push_back(&runs.emplace_back(implementation, measurer, allows_rejected, probe, is_reference));
        waiting.back()->begin();
    }
    const auto has_finished = [](const ImplementationRun* run) { return !run->wants_a_turn(); };
    while (waiting.erase(std::remove_if(waiting.begin(), waiting.end(), has_finished), waiting.end()),
           !waiting.empty()) {
        for (ImplementationRun* run : waiting) {
            run->take_turn();
        }
        std::reverse(waiting.begin(), waiting.end()); // In this way, none always follows the same other one.
    }
    std::vector<TestResult> results;
    for (ImplementationRun& run : runs) {
        results.push_back(run.end());
    }
    return results;
}

std::vector<Standing> standings_of(const std::vector<TestResult>& results) {
    std::vector<Standing> standings;
    for (const TestResult& result : results) {
        const auto median_of = [&](Subject subject) {
            const Measurement* const total = result.total_of(subject);
            const bool counts =
                result.errors.empty() && total != nullptr && !total->details().partial && total->median() > 0;
            return counts ? std::optional{total->median().as<double>()} : std::nullopt;
        };
        standings.push_back(
            {result.name, result.errors.empty(), median_of(Subject::wall_time), median_of(Subject::all_kernels)});
    }
    return standings;
}

} // namespace clgauge::detail
