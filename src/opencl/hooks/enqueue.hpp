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
cl_int enqueue(const Request& request, const Command& command, DriverCall call, ByteCount bytes);
/// Does the same without the mark, for a command that no driver builds from another.
cl_int enqueue_innermost(const Request& request, Command command, DriverCall call, ByteCount bytes);

inline constexpr auto no_bytes = [] { return std::optional<std::uint64_t>{}; };

} // namespace clgauge::detail
