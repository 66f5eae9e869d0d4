// Gives each case its tunables' values: the defaults, a preset's, or those that a search finds.
#pragma once

#include "framework/case_executor.hpp"
#include "tune/tuner.hpp"

#include <clgauge/presets.hpp>

namespace clgauge::detail {

class CaseTuning {
public:
    /// Both arguments must outlive this object. Throws `Error` for invalid flags or files.
    CaseTuning(const std::vector<PlannedCase>& plan, const Options& options);

    std::vector<TestResult> run(std::size_t index, CaseExecutor& executor);

private:
    const std::optional<DefaultDevice>& device(CaseExecutor& executor);
    Space space_of(const PlannedCase& planned, CaseExecutor& executor);
    std::vector<TestResult> run_with_presets(std::size_t index, const Space& space, const Coordinates& untuned,
                                             CaseExecutor& executor);
    std::vector<TestResult> search(std::size_t index, const Space& space, const Coordinates& untuned,
                                   CaseExecutor& executor);

    const std::vector<PlannedCase>& plan_;
    const Options& options_;
    std::unique_ptr<TuneLog> log_;
    std::string program_hash_; ///< Only a log needs it.
    std::optional<Presets> presets_;
    std::optional<std::optional<DefaultDevice>> device_; ///< The outer optional is empty until it has been asked for.
};

} // namespace clgauge::detail
