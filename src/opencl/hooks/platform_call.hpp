// Sends each call whose answer depends on the OpenCL library to the library that its caller would reach without us.
#pragma once

#include "opencl/hooks/stand_ins.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "opencl/library_catalog.hpp"

namespace clgauge::detail {

/// Every use of OpenCL begins with such a call, so this is where wrappers and further libraries are noticed.
class PlatformCall {
public:
    PlatformCall(Function function, Address definition);
    ~PlatformCall();
    PlatformCall(const PlatformCall&) = delete;
    PlatformCall& operator=(const PlatformCall&) = delete;

    /// Returns the definition, or the way to it through the next copy of clgauge.
    Address target() const { return target_; }
    /// A call that a wrapper passes on comes by twice, and only the outer one is timed.
    bool is_outermost() const { return outer_ == nullptr; }
    /// Returns whether the hooks can time what is made through this call. Ask after the target has returned.
    bool has_reached_timed_library() const;

private:
    Function function_;
    Address definition_;
    Address target_;
    Library* library_ = nullptr;
    PlatformCall* outer_;
    bool inner_reached_timed_library_ = false;
};

/// Returns the definition that the code at `caller` meant when it called the hook, or null if there is none.
Address definition_meant_by(const void* caller, Function function);

/// These hash the arguments of clCreateContextFromType and of clCreateContext, which the driver has accepted.
template <typename... Rest>
std::uint64_t context_identity(const cl_context_properties* properties, cl_device_type type, Rest...) {
    std::uint64_t hash = type;
    for (; properties != nullptr && properties[0] != 0; properties += 2) {
        hash = hash_combine(hash, static_cast<std::uint64_t>(properties[1]));
    }
    return hash;
}
template <typename... Rest>
std::uint64_t context_identity(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                               Rest...) {
    return hash_combine(context_identity(properties, cl_device_type{count}),
                        reinterpret_cast<std::uintptr_t>(devices[0]));
}

template <Function Name>
struct PlatformFunction {
    template <typename Result, typename... Arguments>
    static Result call(Result (*definition)(Arguments...), Arguments... arguments) {
        const PlatformCall call{Name, reinterpret_cast<Address>(definition)};
        const auto target = reinterpret_cast<decltype(definition)>(call.target());
        if (!call.is_outermost()) {
            return target(arguments...);
        }
        if constexpr (std::is_same_v<Result, Address>) {
            const Address address = target(arguments...);
            return stand_in_for_extension(std::get<const char*>(std::tuple{arguments...}), address,
                                          call.has_reached_timed_library());
        } else if constexpr (std::is_same_v<Result, cl_context>) {
            TimedCall timed_call{Name, Phase::other_calls};
            cl_context context = target(arguments...);
            if (context != nullptr && timed_call.is_on_timeline()) {
                timed_call.made(context_identity(arguments...));
            }
            return context;
        } else {
            if (Name == Function::clGetPlatformIDs && is_opencv_loaded()) {
                Recorder::instance().note_opencv();
            }
            const TimedCall timed_call{Name, Phase::other_calls};
            return target(arguments...);
        }
    }
};

/// This is the body of each hook that depends on the loader. `caller` is the hook's return address.
template <Function Name, typename Result, typename... Arguments>
Result call_as(const void* caller, EntryPoint<Name, Result (*)(Arguments...)> entry, Arguments... arguments) {
    const auto definition = reinterpret_cast<Result (*)(Arguments...)>(definition_meant_by(caller, Name));
    return definition != nullptr ? PlatformFunction<Name>::call(definition, arguments...) : entry(arguments...);
}

} // namespace clgauge::detail
