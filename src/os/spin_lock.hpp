// Provides locks for paths on which a std::mutex costs too much.
#pragma once

#include "os/thread_sanitizer.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace clgauge::detail {

/// Sleeps in the end, since yielding never lets a holder of lower real-time priority run.
inline void back_off(unsigned attempt) {
    if (attempt > 200) {
        std::this_thread::sleep_for(std::chrono::microseconds{20});
    } else if (attempt > 100) {
        std::this_thread::yield();
    }
}

class SpinLock {
public:
    bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }
    void unlock() { held_.store(false, std::memory_order_release); }

    void lock() {
        if (!try_lock()) {
            wait_and_lock();
        }
    }

private:
    [[gnu::noinline]] void wait_and_lock() {
        for (unsigned attempt = 0; held_.load(std::memory_order_relaxed) || !try_lock(); ++attempt) {
            back_off(attempt);
        }
    }

    std::atomic<bool> held_{false};
};

/// Guards work that calls foreign code, which may call back for the same lock. It is true if it holds the lock.
class Turn {
public:
    using Owner = std::atomic<std::thread::id>;
    enum class IfTaken { give_up, wait };

    /// It never waits for its own thread, whatever `if_taken` says.
    Turn(Owner& owner, IfTaken if_taken) {
        const std::thread::id self = std::this_thread::get_id();
        for (unsigned attempt = 0;; ++attempt) {
            std::thread::id holder;
            if (owner.compare_exchange_strong(holder, self, std::memory_order_acquire)) {
                owner_ = &owner;
                return;
            }
            if (if_taken == IfTaken::give_up || holder == self) {
                return;
            }
            back_off(attempt);
        }
    }

    ~Turn() {
        if (owner_ != nullptr) {
            owner_->store({}, std::memory_order_release);
        }
    }

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    explicit operator bool() const { return owner_ != nullptr; }

private:
    Owner* owner_ = nullptr;
    UnseenBySanitizer unseen_; ///< The work is ours, and is often on what another thread has made.
};

} // namespace clgauge::detail
