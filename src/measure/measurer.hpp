// Measures a body with the chosen instruments, for cases and for the tests of other frameworks.
#pragma once

#include "measure/instrument_catalog.hpp"
#include "measure/instrument_set.hpp"
#include "measure/worker_request.hpp"
#include "opencl/live.hpp"

namespace clgauge::detail {

struct Observations;
class LiveTrace;
class SamplingLoop;

class Measurer {
public:
    /// Throws `Error` for an instrument or a device that cannot be had.
    explicit Measurer(const Options& options, std::function<void()> wait = {});
    Measurer(const Options& options, const std::vector<InstrumentChoice>& instruments, std::function<void()> wait,
             std::function<bool()> holds_back_trace = {});
    ~Measurer();

    /// Returns why each instrument that `all` left out cannot work.
    const std::vector<std::string>& skipped() const { return skipped_; }
    const Settings& settings() const { return settings_; }

    // These three fill in the result's measurements, and return what the driver rejected meanwhile.
    std::optional<Rejection> repeat(TestResult& result, std::optional<FunctionRef> set_up, FunctionRef body,
                                    bool allows_rejected = false);
    std::optional<Rejection> once(TestResult& result, FunctionRef body);
    /// Measures one point of a search briefly. It stops after the first call unless `may_go_on` returns true.
    std::optional<Rejection> run_trial(TestResult& result, const TrialSettings& trial,
                                       std::optional<FunctionRef> set_up, FunctionRef body,
                                       const std::function<bool()>& may_go_on);

    /// Throws `Error` if an instrument here has this id, which a replayed instrument already uses for its keys.
    void reserve_id(const std::string& id);

    // These measure one iteration of code that cannot be handed over as a body.
    void start();
    void stop();
    void read(TestResult& result) const;

    /// Adds a case that has just ended to the trace, if there is one.
    void trace_span(const std::string& name, std::uint64_t from);

    /// Ends the trace and appends the remarks about it. Returns false if it could not be written.
    bool finish(std::vector<std::string>& remarks, bool complete = true);
    /// Does the same, but prints the remarks on stderr.
    bool finish();

    // These are the steps of `repeat`, for bodies that take turns.
    const std::function<void()>& wait() const { return wait_; }
    /// Returns a fresh instance of each instrument that works here. Call it after the warm-up, which shows whether the
    /// body uses a device, and so gets `opencl_timer` by default.
    InstrumentSet new_instruments(TestResult& result) const;
    void forget_earlier_commands() const;
    std::optional<StopReason> iterate(SamplingLoop& loop, Profiler& profiler);
    static void read(TestResult& result, const InstrumentSet& instruments);
    void warn(TestResult& result, const Observations& seen) const;

private:
    bool wants_default_timer() const;
    void run_loop(TestResult& result, SamplingLoop& loop, bool runs_own_passes);

    Settings settings_;
    bool warns_;
    LogLevel log_level_;
    std::function<void()> wait_;
    InstrumentSet instruments_;
    Profiler& profiler_ = instruments_.profiler();
    std::vector<InstrumentChoice> working_;
    std::optional<InstrumentChoice> default_timer_;
    std::vector<std::string> skipped_;
    std::unique_ptr<LiveTrace> trace_;
};

} // namespace clgauge::detail
