// Calls a function from a thread of its own, unless it is destroyed in time.
#pragma once

#include "os/steady_time.hpp"

#include <functional>
#include <future>
#include <thread>

namespace clgauge::detail {

class Watchdog {
public:
    Watchdog(Nanoseconds timeout, std::function<void()> on_timeout)
        : thread_([timeout, on_timeout = std::move(on_timeout), dismissed = dismissal_.get_future()] {
              if (dismissed.wait_for(timeout) == std::future_status::timeout) {
                  on_timeout();
              }
          }) {}

    ~Watchdog() {
        dismissal_.set_value();
        thread_.join();
    }

private:
    std::promise<void> dismissal_;
    std::thread thread_;
};

} // namespace clgauge::detail
