// Hooks the functions for events.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "opencl/info.hpp"

using namespace clgauge::detail;

const Anchor anchors::events;

namespace {

cl_command_queue queue_of(cl_event event) {
    return info<cl_command_queue>(real_cl.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE).value_or(nullptr);
}

/// Call when the program has learned that the event has finished.
void note_finished(Recorder& recorder, cl_event finished) {
    if (!recorder.is_eager() && !recorder.queues.tracks_awaited_events()) {
        return;
    }
    Lane* const lane = recorder.queues.find(queue_of(finished));
    if (lane != nullptr) {
        lane->mark_awaited(finished);
    }
    if (recorder.is_eager()) {
        lane != nullptr ? lane->collect(Lane::Effort::quick) : recorder.queues.collect_released();
    }
}

void note_finished(const cl_event* events, cl_uint count) {
    Recorder& recorder = Recorder::instance();
    std::for_each(events, events + count, [&](cl_event event) { note_finished(recorder, event); });
    if (recorder.is_eager()) {
        recorder.queues.collect_own();
    }
}

} // namespace

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = timed<Phase::waiting>(real_cl.clWaitForEvents, count, events);
    if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
        note_finished(events, count);
    }
    return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size_out) {
    Recorder& recorder = Recorder::instance();
    bool held = false;
    if (name == CL_EVENT_REFERENCE_COUNT) {
        recorder.queues.for_each_lane([&](Lane& lane) { held = held || lane.holds(event); });
    }
    const cl_int status = real_cl.clGetEventInfo(event, name, room, value, size_out);
    if (status != CL_SUCCESS || value == nullptr) {
        return status;
    }
    if (held && *static_cast<cl_uint*>(value) > 1) {
        --*static_cast<cl_uint*>(value);
    }
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(value) <= CL_COMPLETE) {
        note_finished(&event, 1);
    }
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size_out) {
    QueueRegistry& queues = Recorder::instance().queues;
    if (event != nullptr && queues.hides_profiling() && queues.disguise_of(queue_of(event)).hides_flag) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    call_notes.marks |= call_mark::follows_stamp_query;
    return real_cl.clGetEventProfilingInfo(event, name, room, value, size_out);
}

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
    cl_event event = real_cl.clCreateUserEvent(context, error);
    if (event != nullptr) {
        ++Recorder::instance().open_user_events;
    }
    return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
    const cl_int status = real_cl.clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS) {
        --Recorder::instance().open_user_events;
    }
    return status;
}
