// A clock for WallClock that counts the CPU time of every thread in the process.
#pragma once

#include <chrono>
#include <ctime>

namespace clgauge {

struct CpuClock {
    using duration = std::chrono::nanoseconds;
    using rep = duration::rep;
    using period = duration::period;
    using time_point = std::chrono::time_point<CpuClock>;
    static constexpr bool is_steady = false;

    static time_point now() noexcept {
        timespec time{};
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
        return time_point{std::chrono::seconds{time.tv_sec} + duration{time.tv_nsec}};
    }
};

} // namespace clgauge
