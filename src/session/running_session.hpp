// Measures this whole process from inside, between a start and a stop.
#pragma once

#include "measure/measurer.hpp"
#include "session/program_instruments.hpp"

namespace clgauge::detail {

class OwnRecorder;

/// The program may change its folder while the sensors are read.
Options with_absolute_sensor_paths(Options options);

class RunningSession {
public:
    /// `holds_back_trace` may be null. Throws `Error`.
    RunningSession(const Options& options, std::function<bool()> holds_back_trace);
    ~RunningSession();

    /// Returns why each default instrument that cannot work here was left out.
    std::vector<std::string> left_out() const {
        return joined(joined(left_out_, instruments_.skipped()), measurer_.skipped());
    }

    void start(const Options& options);
    TestResult stop();

    bool has_work() const { return has_work_; }
    /// Returns false if it could not be written.
    bool finish_trace(TestResult& result, bool complete) { return measurer_.finish(result.infos, complete); }

private:
    void add_own_instruments(TestResult& result) const;

    std::vector<std::string> replayed_ids_;
    std::vector<std::string> left_out_;
    ProgramInstruments instruments_;
    Measurer measurer_; ///< It runs the instruments that cannot be replayed, and the trace.
    std::unique_ptr<OwnRecorder> recorder_;
    bool has_work_ = false;
};

} // namespace clgauge::detail
