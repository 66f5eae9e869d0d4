// Switches profiling on and off in existing queues, since the flag alone slows a program's own events.
#include "opencl/info.hpp"
#include "opencl/queue_registry.hpp"

namespace clgauge::detail {
namespace {

constexpr cl_command_queue_properties profiling_flag = CL_QUEUE_PROFILING_ENABLE;

/// Looks into the driver's table, since a loader calls the slot even if it is null, as it is in PoCL before 7.
bool has_property_setter(cl_command_queue queue) {
    constexpr std::size_t slot = 13;
    const auto device = info<cl_device_id>(real_cl.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const auto platform =
        device ? info<cl_platform_id>(real_cl.clGetDeviceInfo, *device, CL_DEVICE_PLATFORM) : std::nullopt;
    const std::string extensions =
        platform ? text_info(real_cl.clGetPlatformInfo, *platform, CL_PLATFORM_EXTENSIONS) : "";
    // Only with this extension does an object begin with the table's address.
    return extensions.find("cl_khr_icd") != std::string::npos &&
           (*reinterpret_cast<const Address* const*>(queue))[slot] != nullptr;
}

/// Reads the flag back, since some drivers report success and change nothing.
bool switch_profiling(cl_command_queue queue, bool on) {
    return real_cl.clSetCommandQueueProperty(queue, profiling_flag, on ? CL_TRUE : CL_FALSE, nullptr) == CL_SUCCESS &&
           ((flags_of(queue) & profiling_flag) != 0) == on;
}

} // namespace

void QueueRegistry::switch_our_flag(Lane& lane) {
    const bool may_switch = lane.properties().has_our_flag && lane.setter != Lane::Setter::missing;
    cl_command_queue queue = may_switch ? lane.retain_queue() : nullptr;
    if (queue == nullptr) {
        return;
    }
    if (lane.setter == Lane::Setter::unknown) {
        lane.setter = has_property_setter(queue) ? Lane::Setter::present : Lane::Setter::missing;
    }
    const bool has_switched = lane.setter == Lane::Setter::present && switch_profiling(queue, our_flags_are_on_);
    if (!our_flags_are_on_) {
        lane.keeps_flag = keeps_flags_[lane.device()] = !has_switched;
    }
    real_cl.clReleaseCommandQueue(queue);
}

void QueueRegistry::switch_our_flags(bool on) {
    const std::lock_guard guard{flag_mutex_};
    if (std::exchange(our_flags_are_on_, on) != on) {
        for_each_lane([&](Lane& lane) { switch_our_flag(lane); });
    }
}

cl_int QueueRegistry::set_property(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                   cl_command_queue_properties* before) {
    const std::lock_guard flag_guard{flag_mutex_};
    const cl_int status = real_cl.clSetCommandQueueProperty(queue, properties, enable, before);
    Lane* const lane = status == CL_SUCCESS ? find_or_adopt(queue) : nullptr;
    if (lane == nullptr) {
        return status;
    }
    Lane::Properties now = lane->properties();
    if (before != nullptr && now.has_our_flag) {
        *before &= ~profiling_flag;
    }
    const cl_command_queue_properties flags = flags_of(queue);
    now.in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    if ((properties & profiling_flag) != 0) {
        const bool is_on = (flags & profiling_flag) != 0;
        const bool stays_ours = is_on ? now.has_our_flag : settings_.profile.load();
        now.has_our_flag = enable == CL_FALSE && stays_ours && (is_on || switch_profiling(queue, our_flags_are_on_));
        now.is_profiled = is_on || now.has_our_flag;
        const std::lock_guard guard{mutex_};
        disguises_[queue].hides_flag = now.has_our_flag;
        hides_profiling_ = true;
    }
    lane->set_properties(now);
    return status;
}

} // namespace clgauge::detail
