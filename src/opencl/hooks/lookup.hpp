// Gives our hooks to programs that look OpenCL functions up at run time, as OpenCV does.
#pragma once

#include "os/libraries.hpp"

namespace clgauge::detail {

/// It is always inlined, since our dlsym calls it before a sanitizer is ready.
[[gnu::always_inline]] inline bool is_opencl_name(const char* name) {
    return name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

/// Holds what dlsym should answer for a name that begins like an OpenCL function's.
struct Redirect {
    bool applies = false;
    Address address = nullptr;
};

Redirect redirect(Address library, const char* name, const void* caller);

/// Returns the dlsym that other libraries get. It is defined beside ours, so that a call to it links every hook in.
Dlsym exported_dlsym();
Dlsym own_dlsym();

} // namespace clgauge::detail
