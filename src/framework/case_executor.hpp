// Runs cases, either in this process or in a supervised worker.
#pragma once

#include "framework/plan.hpp"
#include "measure/worker_request.hpp"

#include <memory>

namespace clgauge::detail {

class CaseExecutor {
public:
    virtual ~CaseExecutor() = default;

    /// Returns one result, or outside a trial one for each implementation that the case compares.
    virtual std::vector<TestResult> run(const WorkerRequest& request) = 0;
    virtual std::optional<DefaultDevice> device() = 0;
    virtual void rest(Nanoseconds time) = 0;

    /// Gives the next requests a new process, which writes no trace. With --in-process it does nothing.
    virtual void use_fresh_worker() {}
    /// Ends that, so that what runs next is in the trace again.
    virtual void use_usual_worker() {}

    /// Returns false if something went wrong that belongs to no case. The error is already on stderr.
    virtual bool finish() = 0;
};

// Both functions throw `Error` if the instruments or the device are unavailable.
std::unique_ptr<CaseExecutor> run_in_process(const std::vector<PlannedCase>& plan, const Options& options);

/// `call` counts the calls of `Framework::run` before this one. `idle` is called now and then while a case runs.
std::unique_ptr<CaseExecutor> run_in_worker(const std::vector<PlannedCase>& plan, const Options& options, unsigned call,
                                            std::function<void()> idle);

} // namespace clgauge::detail
