// Gives our hooks to programs that look OpenCL functions up at run time, as OpenCV does.
#pragma once

#include "os/libraries.hpp"

namespace clgauge::detail {

/// What dlsym should answer for a name that begins like an OpenCL function's.
struct Redirect {
    bool applies = false;
    Address address = nullptr;
};

Redirect redirect(Address library, const char* name, const void* caller);

/// The dlsym that other libraries get. It is defined beside ours, so that a call to it links every hook in.
Dlsym exported_dlsym();

} // namespace clgauge::detail
