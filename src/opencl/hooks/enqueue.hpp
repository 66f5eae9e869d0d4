// Records a command around the driver's call, for every hook that enqueues one.
#pragma once

#include "opencl/hooks/timed_call.hpp"

namespace clgauge::detail {

/// A vendor's library may build one command from another by calling its exported name, which is our hook.
struct Enclosing {
    cl_command_queue queue = nullptr;
    cl_event* event = nullptr;

    bool is(cl_command_queue other_queue, cl_event* other_event) const {
        return queue == other_queue && event == other_event && queue != nullptr;
    }
};
[[gnu::tls_model("initial-exec")]] inline thread_local Enclosing enclosing;

struct WaitList {
    cl_uint count;
    const cl_event* events;
};

struct Request {
    Function function;
    cl_command_queue queue;
    cl_event* event; ///< It is null if the program asked for no event.
    bool blocking = false;
    const WaitList* opens_behind = nullptr; ///< If set, the start is taken from a marker behind these events.
};

inline journal::Operands operands_of(const Request& request, std::optional<std::uint64_t> bytes,
                                     const NumberedCall& numbered) {
    const bool is_contiguous =
        request.function == Function::clEnqueueWriteBuffer || request.function == Function::clEnqueueReadBuffer;
    journal::Operands operands{bytes.value_or(journal::Operands::none)};
    operands.origin = numbered.take_origin(is_contiguous ? call_mark::is_contiguous : 0);
    if ((operands.origin.marks & call_mark::was_read_back) != 0) {
        operands.object = static_cast<std::uint64_t>(call_notes.source);
    }
    return operands;
}

template <typename Call, typename Bytes>
cl_int enqueue_recorded(Recorder& recorder, std::uint32_t wanted, Lane& lane, const Request& request, Command command,
                        const NumberedCall& numbered, Call call, Bytes bytes) {
    const bool is_launch = command.kind == CommandKind::kernel;
    const bool counts = (wanted & wants::commands) != 0;
    Enqueued enqueued;
    Journal* const journal = counts && Recorder::journals_command(wanted) ? recorder.journal() : nullptr;
    command.region = counts ? recorder.regions.current() : nullptr;
    enqueued.is_programs_event = request.event != nullptr;
    enqueued.is_in_frame =
        is_launch && journal != nullptr &&
        (recorder.settings.frame_kernel[0] != '\0' || frame_of(RegionNames::innermost()) != no_frame);
    if (counts && is_launch && !enqueued.is_in_frame) { // A frame needs all its commands to be timed.
        const std::uint32_t one_in = recorder.settings.sample.load(std::memory_order_relaxed);
        enqueued.timed = one_in <= 1 || lane.samples_launch(command, one_in);
    }
    enqueued.joins_trail = (wanted & wants::trail) != 0 && recorder.settings.sample.load(std::memory_order_relaxed) > 1;
    const bool needs_event = counts && enqueued.timed && lane.is_profiled();
    const bool times_call = (wanted & wants::calls) != 0 && (!is_launch || lane.times_next_launch());
    const Phase phase = request.blocking ? Phase::waiting : Phase::other_calls;
    const bool brackets_call = times_call || journal != nullptr || (counts && is_launch && lane.is_logging());
    if (brackets_call || needs_event) {
        enqueued.not_before = lane.read_clock();
        enqueued.host_before = brackets_call ? enqueued.not_before : 0;
    }
    if (times_call && !is_launch) {
        recorder.host.enter(phase, enqueued.host_before);
    }
    if (const WaitList* const waits = needs_event ? request.opens_behind : nullptr) {
        real_cl.clEnqueueMarkerWithWaitList(request.queue, waits->count, waits->events, &enqueued.opening);
    }

    const cl_int status = call(request.event == nullptr && needs_event ? &enqueued.event : request.event);

    if (enqueued.host_before != 0) {
        enqueued.host_after = steady_ns();
        if (times_call && !is_launch) {
            recorder.host.leave(phase, enqueued.host_after, request.function, enqueued.host_before);
        } else if (times_call && enqueued.host_before >= recorder.settings.from &&
                   enqueued.host_after <= recorder.settings.until) {
            lane.launch_took(request.function, enqueued.host_after - enqueued.host_before, recorder.host.phase());
        }
    }
    if (status == CL_SUCCESS && counts) {
        if (needs_event && request.event != nullptr && *request.event != nullptr &&
            real_cl.clRetainEvent(*request.event) == CL_SUCCESS) {
            enqueued.event = *request.event;
        }
        enqueued.bytes = bytes();
        const std::size_t size_class = size_class_of(enqueued.bytes.value_or(0));
        if (!is_launch && enqueued.bytes) {
            command.dimensions = 1;
            command.global = &size_class;
        }
        if (journal != nullptr && enqueued.timed) {
            const RegionLink* const link = RegionNames::innermost();
            enqueued.entry = journal->enqueued(
                lane.key_of(command), command.is_input,
                {lane.number(), lane.is_in_order(), link != nullptr ? &recorder.regions.path_of(*link) : nullptr,
                 frame_of(link), recorder.settings.frame_kernel.data(), enqueued.host_before, enqueued.host_after,
                 request.blocking,
                 (wanted & wants::timeline) != 0 ? operands_of(request, enqueued.bytes, numbered)
                                                 : journal::Operands{}});
        }
        lane.record(command, enqueued, wanted);
        if (is_launch && recorder.settings.sample.load(std::memory_order_relaxed) <= 1) {
            lane.allow_routine_launches((wanted & wants::calls) != 0);
        }
        if (request.blocking) {
            lane.mark_awaited(enqueued.event);
        }
        if (request.blocking && recorder.is_eager()) {
            lane.collect(Lane::Effort::quick);
            recorder.queues.collect_own();
        }
    } else if (enqueued.opening != nullptr) {
        real_cl.clReleaseEvent(enqueued.opening);
    } else if (!counts && recorder.is_eager() && lane.has_events()) {
        lane.collect(Lane::Effort::quick); // Recording has just ended, and events are left.
    }
    return status;
}

/// Only the hook of a launch calls this itself, so that it pays for no indirect call.
template <typename Call, typename Bytes>
cl_int enqueue_innermost(const Request& request, Command command, Call call, Bytes bytes) {
    Recorder& recorder = Recorder::instance();
    const std::uint32_t wanted = recorder.wanted();
    Lane* const lane = recorder.queues.find_or_adopt(request.queue);
    const NumberedCall numbered{recorder, wanted, NumberedCall::Role::command};
    cl_int status = CL_SUCCESS;
    if ((wanted & (wants::commands | wants::calls)) == 0 || lane == nullptr) {
        status = call(request.event);
    } else if (enclosing.is(request.queue, request.event)) {
        return call(request.event);
    } else {
        status = enqueue_recorded(recorder, wanted, *lane, request, command, numbered, call, bytes);
    }
    if (status != CL_SUCCESS) {
        recorder.rejected(request.function, status, command.kernel);
    } else if (lane != nullptr) {
        lane->mark_busy();
    }
    return status;
}

/// Borrows a hook's lambda, so that the code which records is compiled once and not for each of some 50 hooks.
template <typename Result, typename... Arguments>
class Borrowed {
public:
    template <typename Lambda>
    Borrowed(const Lambda& lambda)
        : lambda_(&lambda), call_([](const void* held, Arguments... arguments) -> Result {
              return (*static_cast<const Lambda*>(held))(arguments...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(lambda_, arguments...); }

private:
    const void* lambda_;
    Result (*call_)(const void*, Arguments...);
};

/// Enqueues the command, given where its event goes.
using DriverCall = Borrowed<cl_int, cl_event*>;
/// Returns how many bytes the command moves. It is called only once the driver has accepted the command.
using ByteCount = Borrowed<std::optional<std::uint64_t>>;

/// Marks the call as under way, so that a command which the driver builds from another is counted only once.
cl_int enqueue_enclosed(const Request& request, const Command& command, DriverCall call, ByteCount bytes);

[[gnu::always_inline]] inline cl_int enqueue(const Request& request, Command command, DriverCall call,
                                             ByteCount bytes) {
    command.caller = caller_of_hook();
    return enqueue_enclosed(request, command, call, bytes);
}

inline constexpr auto no_bytes = [] { return std::optional<std::uint64_t>{}; };

} // namespace clgauge::detail
