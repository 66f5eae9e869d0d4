// Stands in for dlsym. This file is compiled with optimisation and without sanitizers, whatever the build's flags.
#include "opencl/hooks/imports.hpp"
#include "opencl/hooks/lookup.hpp"

#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] void* dlsym(void* library, const char* name) noexcept {
    if (clgauge::detail::is_opencl_name(name)) {
        const auto answer = clgauge::detail::redirect(library, name, __builtin_return_address(0));
        if (answer.applies) {
            return answer.address;
        }
    } else if (library != RTLD_NEXT && library != RTLD_DEFAULT) {
        clgauge::detail::rebind_imports_if_in_use(); // A plug-in has been loaded, and is about to be called.
    }
    // This must be a tail call: the system's dlsym reads the return address to know who is asking.
    // It is one only while the callee is noexcept too.
    return clgauge::detail::next_dlsym()(library, name);
}

clgauge::detail::Dlsym clgauge::detail::exported_dlsym() {
    return reinterpret_cast<Dlsym>(system_dlsym()(RTLD_DEFAULT, "dlsym"));
}

clgauge::detail::Dlsym clgauge::detail::own_dlsym() {
    return &::dlsym;
}
