// Compiled without sanitizers, which call into it before they are ready.
#include "os/libraries.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

// Atomic builtins on plain pointers: no guard, and no inline function that a sanitized copy could stand in for.
Dlsym found_system = nullptr;
Dlsym found_next = nullptr;

#if defined(__aarch64__)
constexpr const char* first_version = "GLIBC_2.17";
#else
constexpr const char* first_version = "GLIBC_2.2.5";
#endif

} // namespace

Dlsym system_dlsym() {
    Dlsym function = __atomic_load_n(&found_system, __ATOMIC_RELAXED);
    if (function == nullptr) {
        // By version, which no wrapper has. glibc 2.34 moved dlsym, and gave it that version on every processor.
        Address address = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
        function = reinterpret_cast<Dlsym>(address != nullptr ? address : dlvsym(RTLD_NEXT, "dlsym", first_version));
        __atomic_store_n(&found_system, function, __ATOMIC_RELAXED);
    }
    return function;
}

Dlsym next_dlsym() noexcept {
    Dlsym function = __atomic_load_n(&found_next, __ATOMIC_RELAXED);
    if (function == nullptr) {
        function = reinterpret_cast<Dlsym>(next_symbol("dlsym"));
        __atomic_store_n(&found_next, function, __ATOMIC_RELAXED);
    }
    return function;
}

Address next_symbol(const char* name) {
    // Volatile, so that this is no tail call: "next" is counted from the return address.
    const volatile Address address = system_dlsym()(RTLD_NEXT, name);
    return address;
}

DlerrorGuard::~DlerrorGuard() {
    dlerror();
}

} // namespace clgauge::detail
