// Puts a device's stamps on the host's clock. It reads no clock, and enqueues nothing.
//
// A command's QUEUED stamp was taken during the call that enqueued it, which bounds the offset between the clocks.
// The bounds of many commands are intersected, after moving them by the drift and widening them by its uncertainty.
#pragma once

#include "record/journal_layout.hpp"
#include "record/sink.hpp"

namespace clgauge::detail {

class ClockAligner {
public:
    /// `from` and `to` are the host's times around the call that enqueued the command.
    Execution place(std::uint64_t from, std::uint64_t to, const journal::Stamps& stamps);

private:
    /// Holds host time minus device time, at a device time. Both count from the first command, so they fit a double.
    struct Offset {
        double time = 0;
        double middle = 0;
        double error = 0;
    };

    Offset predicted(double time) const;
    void observe(double time, double low, double high);
    void learn_drift();

    std::uint64_t host_origin_ = 0;
    std::uint64_t device_origin_ = 0;
    std::optional<Offset> offset_;
    Offset anchor_;
    Offset next_anchor_;
    double drift_ = 0;
    double drift_error_ = 0;
};

} // namespace clgauge::detail
