// Stands in for dlsym. Compiled with optimisation and without sanitizers, whatever the build's flags.
#include "opencl/hooks/lookup.hpp"

#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] void* dlsym(void* library, const char* name) noexcept {
    if (name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z') {
        const auto answer = clgauge::detail::redirect(library, name, __builtin_return_address(0));
        if (answer.applies) {
            return answer.address;
        }
    }
    // This must be a tail call: the system's dlsym reads the return address to know who is asking.
    // It is one only while the callee is noexcept too.
    return clgauge::detail::next_dlsym()(library, name);
}

clgauge::detail::Dlsym clgauge::detail::exported_dlsym() {
    return reinterpret_cast<Dlsym>(system_dlsym()(RTLD_DEFAULT, "dlsym"));
}
