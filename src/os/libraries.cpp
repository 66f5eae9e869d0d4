// Finds the real dlsym. This file is compiled without sanitizers, which call into it before they are ready.
#include "os/libraries.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

// These are plain pointers used with atomic builtins: std::atomic's inline functions might link to sanitized copies.
Dlsym found_system = nullptr;
Dlsym found_next = nullptr;
Address process_behind_us = nullptr;

#if defined(__aarch64__)
constexpr const char* first_version = "GLIBC_2.17";
#else
constexpr const char* first_version = "GLIBC_2.2.5";
#endif

} // namespace

Dlsym system_dlsym() {
    Dlsym function = __atomic_load_n(&found_system, __ATOMIC_RELAXED);
    if (function == nullptr) {
        // We ask by version, which no wrapper has. glibc 2.34 moved dlsym, and gave it that version on every processor.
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

void note_opened_late() {
    process_behind_us = dlopen(nullptr, RTLD_LAZY);
}

bool was_opened_late() {
    return process_behind_us != nullptr;
}

Address next_symbol(const char* name) {
    // The volatile prevents a tail call, since RTLD_NEXT is resolved from the return address.
    const volatile Address address = system_dlsym()(was_opened_late() ? process_behind_us : RTLD_NEXT, name);
    return address;
}

DlerrorGuard::~DlerrorGuard() {
    dlerror();
}

} // namespace clgauge::detail
