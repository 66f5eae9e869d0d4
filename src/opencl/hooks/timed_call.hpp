// Measures the host time of one OpenCL call, and puts the call on the timeline if one is recorded.
#pragma once

#include "opencl/numbered_call.hpp"
#include "opencl/symbol_table.hpp"

namespace clgauge::detail {

class TimedCall {
public:
    /// With no function, the time counts for the phase alone.
    TimedCall(std::optional<Function> function, Phase phase)
        : recorder_(Recorder::instance()), function_(function), phase_(phase),
          numbered_(recorder_, recorder_.wanted(),
                    phase == Phase::other_calls ? NumberedCall::Role::chore : NumberedCall::Role::wait_or_build),
          wanted_(recorder_.wanted() & (wants::calls | wants::timeline)), entered_(wanted_ != 0 ? steady_ns() : 0) {
        if ((wanted_ & wants::calls) != 0) {
            recorder_.host.enter(phase_, entered_);
        }
    }

    ~TimedCall() {
        if (wanted_ == 0) {
            return;
        }
        const std::uint64_t left = steady_ns();
        if ((wanted_ & wants::calls) != 0) {
            recorder_.host.leave(phase_, left, function_, entered_);
        }
        // The call may reach over either edge of the measured window.
        if (((wanted_ | recorder_.wanted()) & wants::timeline) != 0) {
            operands_.origin = numbered_.take_origin();
            recorder_.call_returned(function_, phase_, entered_, left, operands_);
        }
    }

    TimedCall(const TimedCall&) = delete;
    TimedCall& operator=(const TimedCall&) = delete;

    bool is_on_timeline() const { return (wanted_ & wants::timeline) != 0; }

    void works_on(const Lane* lane) {
        operands_.queue = lane != nullptr ? static_cast<std::uint32_t>(lane->number()) : journal::Operands::no_queue;
    }

    /// Says what was made, by a hash that is equal where the same thing is made again.
    void made(std::uint64_t identity) { operands_.object = identity; }

    /// `object` is null if the allocation has failed.
    void works_on(const void* object, std::optional<std::size_t> bytes) {
        if (object != nullptr) {
            operands_.object = reinterpret_cast<std::uintptr_t>(object);
            operands_.bytes = bytes ? *bytes : journal::Operands::none;
        }
    }

private:
    Recorder& recorder_;
    std::optional<Function> function_;
    Phase phase_;
    NumberedCall numbered_;
    std::uint32_t wanted_;
    std::uint64_t entered_;
    journal::Operands operands_;
};

template <Phase During = Phase::other_calls, typename Entry, typename... Arguments>
auto timed(Entry entry, Arguments... arguments) {
    const TimedCall call{Entry::name, During};
    return entry(arguments...);
}

} // namespace clgauge::detail
