// The energy of a whole program, which is not repeated for it as a case's body is.
#pragma once

#include "instruments/frame_timer/frame_totals.hpp"
#include "measure/instrument_catalog.hpp"
#include "record/activity.hpp"
#include "sensors/energy_estimate.hpp"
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

    /// Sensors cannot tell processes apart, so `activity` is that of all.
    void add_to(TestResult& result, Span window, const Activity& activity);

    /// The energy of a steady window, over the frames that were completed in it.
    void add_frame_energy(TestResult& result, const FrameMarks& frames);

private:
    Sampler sampler_;
};

} // namespace clgauge::detail
