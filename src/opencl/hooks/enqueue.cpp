// Records a command around the driver's call.
#include "opencl/hooks/enqueue.hpp"

namespace clgauge::detail {
namespace {

cl_int enqueue_recorded(Recorder& recorder, std::uint32_t wanted, Lane& lane, const Request& request, Command& command,
                        DriverCall call, ByteCount bytes) {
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
        if (journal != nullptr && enqueued.timed) {
            const RegionLink* const link = RegionNames::innermost();
            enqueued.entry = journal->enqueued(
                lane.key_of(command), command.is_input,
                {lane.number(), lane.is_in_order(), link != nullptr ? &recorder.regions.path_of(*link) : nullptr,
                 frame_of(link), recorder.settings.frame_kernel.data(), enqueued.host_before, enqueued.host_after});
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

} // namespace

cl_int enqueue_innermost(const Request& request, Command command, DriverCall call, ByteCount bytes) {
    Recorder& recorder = Recorder::instance();
    const std::uint32_t wanted = recorder.wanted();
    Lane* const lane = recorder.queues.find_or_adopt(request.queue);
    cl_int status = CL_SUCCESS;
    if ((wanted & (wants::commands | wants::calls)) == 0 || lane == nullptr) {
        status = call(request.event);
    } else if (enclosing.is(request.queue, request.event)) {
        return call(request.event);
    } else {
        status = enqueue_recorded(recorder, wanted, *lane, request, command, call, bytes);
    }
    if (status != CL_SUCCESS) {
        recorder.rejected(request.function, status, command.kernel);
    } else if (lane != nullptr) {
        lane->mark_busy();
    }
    return status;
}

cl_int enqueue(const Request& request, const Command& command, DriverCall call, ByteCount bytes) {
    const auto enclosed = [&](cl_event* event) {
        const Enclosing outer = std::exchange(enclosing, {request.queue, event});
        const cl_int status = call(event);
        enclosing = outer;
        return status;
    };
    return enqueue_innermost(request, command, enclosed, bytes);
}

} // namespace clgauge::detail
