// Keeps a process's calls for `clgauge advise`: all of the first ones, and evenly spread stretches of the rest.
#pragma once

#include "record/ledger_view.hpp"
#include "record/sink.hpp"
#include "record/steps.hpp"

namespace clgauge::detail {

class StepLog : public Sink {
public:
    /// It keeps the first `whole_stretches` stretches, and at most as many more.
    explicit StepLog(std::uint32_t whole_stretches = 48) : whole_stretches_(whole_stretches) {}

    void command(const CommandEvent& event) override;
    void call(const CallEvent& event) override;
    void overflowed(std::uint64_t dropped, std::uint64_t /*stalled_ns*/) override { steps_.has_gaps |= dropped != 0; }

    /// Returns what there is so far. The process's ledger has the stacks. Throws `Error`.
    Steps steps(const LedgerView& ledger) const;

private:
    bool keeps(std::uint32_t number) const;
    void add(const Step& step);
    void count_transfer(const Step& step, StackId source);

    std::uint32_t whole_stretches_;
    std::uint32_t spacing_ = 1; ///< One in so many of the later stretches is kept.
    std::uint64_t later_calls_ = 0;
    std::map<std::pair<StackId, std::uint64_t>, TransferTally> transfers_;
    Steps steps_;
};

} // namespace clgauge::detail
