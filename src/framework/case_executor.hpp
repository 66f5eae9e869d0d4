// The two places where a case can run: in this process, or in a supervised worker.
#pragma once

#include "framework/plan.hpp"
#include "measure/worker_request.hpp"
#include "os/signals.hpp"

#include <memory>

namespace clgauge::detail {

class CaseExecutor {
public:
    virtual ~CaseExecutor() = default;

    /// Never empty. A case that compares has a result for each implementation, unless this is a trial.
    virtual std::vector<TestResult> run(const WorkerRequest& request) = 0;
    virtual std::optional<DefaultDevice> device() = 0;
    virtual void rest(Nanoseconds time) = 0;

    /// False if something went wrong that belongs to no case. It has been said on stderr.
    virtual bool finish() = 0;
};

// Both throw `Error` if the instruments or the device cannot be had.
std::unique_ptr<CaseExecutor> run_in_process(const std::vector<PlannedCase>& plan, const Options& options);

/// `call` counts the calls of `Framework::run` before this one. `idle` is called now and then while a case runs.
std::unique_ptr<CaseExecutor> run_in_worker(const std::vector<PlannedCase>& plan, const Options& options, unsigned call,
                                            std::function<void()> idle);

} // namespace clgauge::detail
