// Numbers the program's calls for `clgauge advise`, and notes where each came from.
#pragma once

#include "opencl/recorder.hpp"

namespace clgauge::detail {

/// Holds what the calling thread has to add to the call that it is in, or else to its next one.
struct CallNotes {
    std::uint64_t own_ns = 0; ///< clgauge has taken this long since the last call.
    std::uint8_t marks = 0;
    StackId stack = StackId::none;
    StackId source = StackId::none; ///< It is as in `CommandEvent`.
};
[[gnu::tls_model("initial-exec")]] inline thread_local CallNotes call_notes;

/// Lives for as long as one hook runs. It does nothing without `wants::progress`.
class NumberedCall {
public:
    /// The clock of a `Progress` stops at the last call that is not a chore, so that it leaves out the clearing up.
    enum class Role { command, wait_or_build, chore };

    NumberedCall(Recorder& recorder, std::uint32_t wanted, Role role) {
        if ((wanted & wants::progress) != 0 && recorder.progress != nullptr) {
            begin(*recorder.progress, wanted, role);
        }
    }
    ~NumberedCall() {
        if (timed_ != nullptr) {
            timed_->end_of_work.store(steady_ns(), std::memory_order_relaxed);
        }
    }
    NumberedCall(const NumberedCall&) = delete;
    NumberedCall& operator=(const NumberedCall&) = delete;

    /// Call it once, after the driver has returned.
    CallOrigin take_origin(std::uint8_t marks = 0) const { return origin_.number != 0 ? with_notes(marks) : origin_; }

private:
    void begin(ledger::Progress& progress, std::uint32_t wanted, Role role);
    CallOrigin with_notes(std::uint8_t marks) const;

    ledger::Progress* timed_ = nullptr;
    CallOrigin origin_;
};

} // namespace clgauge::detail
