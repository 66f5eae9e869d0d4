// Keeps clgauge's own work out of the sight of a measured program's ThreadSanitizer.
#pragma once

#include <atomic>

extern "C" [[gnu::weak]] void __tsan_acquire(void* address);

namespace clgauge::detail {

inline bool has_thread_sanitizer() {
    return &__tsan_acquire != nullptr;
}

struct SanitizerSwitch {
    void (*begin_ignoring)();
    void (*end_ignoring)();
};

/// It is null unless clgauge is preloaded into a program that has ThreadSanitizer.
inline std::atomic<const SanitizerSwitch*> thread_sanitizer{nullptr};

/// While one exists, the sanitizer sees neither this thread's accesses nor its locks. So what we do in a driver is not
/// reported, and gives the program's threads no order that would hide their own races.
class UnseenBySanitizer {
public:
    UnseenBySanitizer() {
        if (sanitizer_ != nullptr) {
            sanitizer_->begin_ignoring();
        }
    }

    ~UnseenBySanitizer() {
        if (sanitizer_ != nullptr) {
            sanitizer_->end_ignoring();
        }
    }

    UnseenBySanitizer(const UnseenBySanitizer&) = delete;
    UnseenBySanitizer& operator=(const UnseenBySanitizer&) = delete;

private:
    const SanitizerSwitch* sanitizer_ = thread_sanitizer.load(std::memory_order_acquire);
};

} // namespace clgauge::detail
