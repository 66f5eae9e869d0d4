// Holds the one copy of the recording code that all hooks but a launch's share.
#include "opencl/hooks/enqueue.hpp"

namespace clgauge::detail {

cl_int enqueue_enclosed(const Request& request, const Command& command, DriverCall call, ByteCount bytes) {
    const auto enclosed = [&](cl_event* event) {
        const Enclosing outer = std::exchange(enclosing, {request.queue, event});
        const cl_int status = call(event);
        enclosing = outer;
        return status;
    };
    return enqueue_innermost(request, command, enclosed, bytes);
}

} // namespace clgauge::detail
