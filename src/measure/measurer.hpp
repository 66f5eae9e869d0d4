// The chosen instruments, and the routine of warm-up and iterations that every way in shares.
#pragma once

#include "measure/instrument_catalog.hpp"
#include "measure/worker_request.hpp"
#include "opencl/live.hpp"

#include <clgauge/profiler.hpp>

namespace clgauge::detail {

struct Circumstances;
class LiveTrace;
class SamplingLoop;

class Measurer {
public:
    /// Throws `Error` for an instrument or a device that cannot be had.
    explicit Measurer(const Options& options, std::function<void()> wait = {});
    Measurer(const Options& options, const std::vector<InstrumentChoice>& instruments, std::function<void()> wait);
    ~Measurer();
    Measurer(const Measurer&) = delete;
    Measurer& operator=(const Measurer&) = delete;

    /// Why each instrument that `all` left out cannot work.
    const std::vector<std::string>& skipped() const { return skipped_; }
    const Settings& settings() const { return settings_; }

    // Each fills in the result's measurements, and returns what the driver rejected meanwhile.
    std::optional<Rejection> repeat(TestResult& result, std::optional<FunctionRef> set_up, FunctionRef body);
    std::optional<Rejection> once(TestResult& result, FunctionRef body);
    /// A short `repeat`, after a first call that `may_go_on` is asked about.
    std::optional<Rejection> try_out(TestResult& result, const TrialTerms& terms, std::optional<FunctionRef> set_up,
                                     FunctionRef body, const std::function<bool()>& may_go_on);

    /// One iteration of code that cannot be handed over as a body.
    void start();
    void stop(TestResult& result);

    /// Draws a case that has just ended, if there is a trace.
    void trace_span(const std::string& name, std::uint64_t from);

    /// Ends the trace, and adds what there is to say of it. False if it could not be written.
    bool finish(std::vector<std::string>& remarks);
    /// The same, with the remarks on stderr.
    bool finish();

    // The steps of `repeat`, for bodies that take turns.
    const std::function<void()>& wait() const { return wait_; }
    /// With instruments of its own.
    Profiler new_profiler() const;
    void forget_earlier_commands() const;
    std::optional<StopReason> iterate(SamplingLoop& loop, Profiler& profiler);
    void read(TestResult& result, const Profiler& profiler) const;
    void warn(TestResult& result, const Circumstances& seen) const;

private:
    void profile(std::uint64_t batch, FunctionRef iterations);
    void run_loop(TestResult& result, SamplingLoop& loop, bool runs_own_passes);
    void flush_once(TestResult& result) const;

    Settings settings_;
    bool warns_;
    LogLevel log_level_;
    std::function<void()> wait_;
    Profiler profiler_;
    std::vector<InstrumentEntry> working_;
    std::map<std::string, TimeUnit> time_units_;
    std::vector<std::string> skipped_;
    std::unique_ptr<LiveTrace> trace_;
};

} // namespace clgauge::detail
