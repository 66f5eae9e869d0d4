// Turns the recordings of a whole program into results, for a `Session` and `clgauge run` alike.
#pragma once

#include "measure/instrument_catalog.hpp"

namespace clgauge::detail {

class ProgramInstruments {
public:
    /// Keeps the instruments that can be replayed or that watch the machine. Throws `Error` like `set_up_instrument`.
    ProgramInstruments(const std::vector<InstrumentChoice>& chosen, const Settings& settings);

    /// Returns the other instruments, which work only inside the program.
    const std::vector<InstrumentChoice>& others() const { return others_; }
    /// Returns why each watcher that `all` left out cannot work.
    const std::vector<std::string>& skipped() const { return skipped_; }

    /// Returns the bits of `wants` that must be recorded.
    std::uint32_t wanted() const;
    /// Returns the bits of `wants` whose data the instruments report, and not only use.
    std::uint32_t shown() const;

    void start();
    void forget_before(std::uint64_t time);

    /// Feeds what a process did to the instruments, as if they had been inside it.
    TestResult replay(const Recording& recording) const;

    /// Adds what was read of the machine from `from` to `to`. The first result stands for the whole program, and the
    /// last ones are those of `processes`, in their order.
    void add_machine(std::vector<TestResult>& results, const std::vector<Recording>& processes, std::uint64_t from,
                     std::uint64_t to) const;

private:
    std::vector<InstrumentChoice> replayed_;
    std::vector<std::unique_ptr<MachineWatcher>> watchers_;
    std::vector<InstrumentChoice> others_;
    std::vector<std::string> skipped_;
};

} // namespace clgauge::detail
