// The energy of a program under `clgauge run`, read from outside it.
#pragma once

#include "cli/program_results.hpp"
#include "framework/options.hpp"
#include "sensors/sampler.hpp"

namespace clgauge::detail {

class ProgramPower {
public:
    /// Takes `power` out of the instruments. Null if it was not there, or came with `all` and cannot work.
    static std::unique_ptr<ProgramPower> take_from(std::vector<InstrumentChoice>& instruments, const Options& options);

    explicit ProgramPower(FoundRails rails) : sampler_(std::move(rails)) {}

    /// Returns once the rails have been read, so that the program's start is inside their traces.
    void start();
    void forget_before(std::uint64_t time) { sampler_.forget_before(time); }

    /// Sensors cannot tell processes apart, so this is for the whole program.
    void add_to(TestResult& result, const ProgramRun& run, const std::vector<Recording>& recordings);

private:
    Sampler sampler_;
};

} // namespace clgauge::detail
