// Sends our calls to the C library past a program's ThreadSanitizer. The sanitizer cannot see our spin locks and
// atomics, so it would report races that are none, and it would take our mutexes for the program's own.
#include "os/loaded_objects.hpp"
#include "os/thread_sanitizer.hpp"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <gnu/lib-names.h>

namespace clgauge::detail {
namespace {

using Annotation = void (*)(const char* file, int line);

Annotation ignore_accesses, watch_accesses, ignore_locks, watch_locks;
void (*sanitizers_free)(void*);
void* (*sanitizers_realloc)(void*, std::size_t);

constexpr SanitizerSwitch annotations{[] {
                                          ignore_accesses(__FILE__, __LINE__);
                                          ignore_locks(__FILE__, __LINE__);
                                      },
                                      [] {
                                          watch_locks(__FILE__, __LINE__);
                                          watch_accesses(__FILE__, __LINE__);
                                      }};

// The sanitizer owns the heap, and must know of each thread, process and signal handler.
constexpr std::array<std::string_view, 13> left_to_sanitizer{
    "malloc", "calloc", "reallocarray", "aligned_alloc", "posix_memalign", "memalign",      "pthread_create",
    "fork",   "vfork",  "sigaction",    "signal",        "pthread_join",   "pthread_detach"};

void free_unseen(void* block) {
    const UnseenBySanitizer unseen;
    sanitizers_free(block);
}

void* realloc_unseen(void* block, std::size_t size) {
    const UnseenBySanitizer unseen;
    return sanitizers_realloc(block, size);
}

template <typename Pointer>
bool find_in_process(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(system_dlsym()(RTLD_DEFAULT, name));
    return pointer != nullptr;
}

/// Returns the address to bind the import to, or null if it stays as it is.
Address bypass_target(const LoadedObject& sanitizer, Address c_library, const std::string& name) {
    if (!sanitizer.holds(system_dlsym()(RTLD_DEFAULT, name.c_str())) ||
        std::find(left_to_sanitizer.begin(), left_to_sanitizer.end(), name) != left_to_sanitizer.end()) {
        return nullptr;
    }
    return name == "free"      ? reinterpret_cast<Address>(&free_unseen)
           : name == "realloc" ? reinterpret_cast<Address>(&realloc_unseen)
                               : system_dlsym()(c_library, name.c_str());
}

[[gnu::constructor(101)]] void bypass_thread_sanitizer() {
    const DlerrorGuard guard;
    void (*start)() = nullptr;
    if (!find_in_process(start, "__tsan_init") || !find_in_process(ignore_accesses, "AnnotateIgnoreWritesBegin") ||
        !find_in_process(watch_accesses, "AnnotateIgnoreWritesEnd") ||
        !find_in_process(ignore_locks, "AnnotateIgnoreSyncBegin") ||
        !find_in_process(watch_locks, "AnnotateIgnoreSyncEnd") || !find_in_process(sanitizers_free, "free") ||
        !find_in_process(sanitizers_realloc, "realloc")) {
        return;
    }
    const std::vector<Importer> self = importers([](const LoadedObject& object) { return object.holds(&annotations); },
                                                 [](const char*) { return true; });
    const auto& [object, imports] = self.front();
    if (std::any_of(imports.begin(), imports.end(),
                    [](const Import& import) { return import.name == "__tsan_init"; })) {
        return; // This library was built with the sanitizer, which then sees our locks.
    }
    const std::optional<LoadedObject> sanitizer = object_holding(reinterpret_cast<Address>(start));
    const Address c_library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    thread_sanitizer = &annotations;
    for (const Import& import : imports) {
        if (const Address target = bypass_target(*sanitizer, c_library, import.name)) {
            rebind(object, import, target);
        }
    }
}

} // namespace
} // namespace clgauge::detail
