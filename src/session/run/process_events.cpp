// Drains one process's journal into the region log, the frame log, the idle log, the tracepoints and the trace.
#include "session/run/process_events.hpp"

namespace clgauge::detail {

ProcessEvents::ProcessEvents(Mapping journal, const Recording& process, const Settings& settings, TraceFile* trace,
                             const std::optional<IdleLog::Window>& idle_window, const Mapping* ledger)
    : journal_(std::move(journal)), reader_(*reinterpret_cast<journal::Block*>(journal_.data())), frames_(settings),
      ledger_(ledger), tracepoints_(process.process), sinks_{&regions_, &frames_, &tracepoints_} {
    if (trace != nullptr) {
        sinks_.push_back(&trace_.emplace(*trace, process.process, process.name, [ledger](StackId stack) {
            try {
                return ledger != nullptr ? LedgerView{*ledger}.site(stack) : std::nullopt;
            } catch (const Error&) {
                return std::optional<Site>{}; // The result will say that the ledger is damaged.
            }
        }));
    }
    if (ledger != nullptr) {
        sinks_.push_back(&steps_);
    }
    if (idle_window) {
        sinks_.push_back(&idle_.emplace());
        idle_->set_window(*idle_window);
    }
}

std::size_t ProcessEvents::read_rings() {
    // The program may have written over the count, and the block may end before its last rings.
    const bool is_sound =
        reinterpret_cast<journal::Block*>(journal_.data())->rings_used <= journal::rings_in(journal_.size());
    return is_sound ? reader_.drain(sinks_) : 0;
}

std::size_t ProcessEvents::drain() {
    const std::size_t most = read_rings();
    if (trace_) {
        trace_->draw_old_frames();
    }
    return most;
}

void ProcessEvents::finish() {
    read_rings();
    reader_.release_inputs(sinks_);
    if (trace_) {
        trace_->draw_all_frames();
    }
}

void ProcessEvents::describe(Recording& recording, bool is_cut) {
    frames_.set_cut(is_cut);
    recording.take_keys_from(regions_, frames_);
    if (idle_) {
        recording.idle = idle_->times_until(recording.end);
    }
    if (ledger_ != nullptr) {
        recording.steps = std::make_shared<const Steps>(steps_.steps(LedgerView{*ledger_}));
    }
}

} // namespace clgauge::detail
