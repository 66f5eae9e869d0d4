// Keeps state that a forked child must not inherit, since the threads that used and locked it are not there.
#pragma once

#include <atomic>
#include <memory>
#include <pthread.h>

namespace clgauge::detail {

/// Holds one `T` for each process. It is made when first needed and never freed, as threads use it until the end.
template <typename T>
class PerProcess {
public:
    static T* if_created() { return instance_.load(std::memory_order_acquire); }

    static T& instance() {
        T* existing = if_created();
        if (existing != nullptr) {
            return *existing;
        }
        [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { instance_ = nullptr; });
        auto made = std::make_unique<T>();
        return instance_.compare_exchange_strong(existing, made.get()) ? *made.release() : *existing;
    }

private:
    static inline std::atomic<T*> instance_{nullptr};
};

} // namespace clgauge::detail
