// Runs cases in this process, for --in-process.
#include "framework/case_executor.hpp"
#include "framework/run_case.hpp"

#include <thread>

namespace clgauge::detail {
namespace {

class InProcess : public CaseExecutor {
public:
    InProcess(const std::vector<PlannedCase>& plan, const Options& options) : plan_(plan), measurer_(options) {
        print_warnings(options, measurer_.skipped());
        if (options.timeout) {
            print_warnings(options, {"--timeout needs a worker to end, so it does nothing with --in-process"});
        }
        if (options.write.logs_data()) {
            diverted_.emplace();
        }
    }

    std::vector<TestResult> run(const WorkerRequest& request) override {
        return run_case(plan_[request.index], request, measurer_);
    }
    std::optional<DefaultDevice> device() override { return find_default_device(); }
    void rest(Nanoseconds time) override { std::this_thread::sleep_for(time); }

    bool finish() override {
        diverted_.reset();
        return measurer_.finish();
    }

private:
    const std::vector<PlannedCase>& plan_;
    Measurer measurer_;
    std::optional<DivertedStdout> diverted_;
};

} // namespace

std::unique_ptr<CaseExecutor> run_in_process(const std::vector<PlannedCase>& plan, const Options& options) {
    return std::make_unique<InProcess>(plan, options);
}

} // namespace clgauge::detail
