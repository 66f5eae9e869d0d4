// Opens and reads groups of perf events, and explains why one was refused.
#include "os/perf_counters.hpp"

#include "os/this_process.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clgauge::detail {

CounterGroup::CounterGroup(int thread) {
    constexpr std::array events{PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES,
                                PERF_COUNT_HW_BRANCH_MISSES};
    for (std::size_t i = 0; i < events.size() && (i == 0 || is_open()); ++i) {
        perf_event_attr wanted{};
        wanted.size = sizeof wanted;
        wanted.type = PERF_TYPE_HARDWARE;
        wanted.config = events[i];
        wanted.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
        wanted.inherit = 1;
        wanted.exclude_kernel = 1;
        wanted.exclude_hv = 1;
        const long any_cpu = -1;
        Descriptor opened{static_cast<int>(syscall(SYS_perf_event_open, &wanted, long{thread}, any_cpu,
                                                   long{members_.front().number()}, PERF_FLAG_FD_CLOEXEC))};
        errors_[i] = opened ? 0 : errno;
        members_[i] = KeptDescriptor{std::move(opened)};
    }
}

std::optional<CounterReading> CounterGroup::read() const {
    // The kernel gives the number of members, the two times, and then the count of each open member.
    std::array<std::uint64_t, 3 + counter_names.size()> words{};
    const auto opened = static_cast<std::uint64_t>(std::count(errors_.begin(), errors_.end(), 0));
    // A member that the program has closed leaves the group, and the counts after it would move up.
    if (::read(members_.front().number(), words.data(), sizeof words) <= 0 || words[0] != opened) {
        return std::nullopt;
    }
    CounterReading reading{words[1], words[2], {}};
    for (std::size_t i = 0, word = 3; i < members_.size(); ++i) {
        reading.counts[i] = members_[i] ? words[word++] : 0;
    }
    return reading;
}

std::string describe_counter_error(int error) {
    int paranoia = 0;
    std::ifstream{"/proc/sys/kernel/perf_event_paranoid"} >> paranoia;
    if ((error == EACCES || error == EPERM) && paranoia > 2) {
        return fmt::format("counters are not allowed: kernel.perf_event_paranoid is {}. As root, run 'sysctl "
                           "kernel.perf_event_paranoid=2'.",
                           paranoia);
    }
    if (error == EACCES || error == EPERM || error == ENOSYS) {
        return "counters are not allowed: perf_event_open is blocked or left out of the kernel. In a container, add "
               "--cap-add=PERFMON.";
    }
    if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP) {
        return "the processor offers no such counter here. Virtual machines often have none; use bare metal, or turn "
               "on the guest's PMU.";
    }
    if (error == EINVAL) {
        return "the processor offers no such counter here, or has too few to count it with the others.";
    }
    return fmt::format("perf_event_open failed: {}.{}", std::generic_category().message(error),
                       error == EMFILE ? " Raise 'ulimit -n': each thread takes four descriptors." : "");
}

std::vector<int> own_threads() {
    std::vector<int> threads;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/task", ignored}) {
        if (const int thread = std::stoi(entry.path().filename()); thread != own_thread_id()) {
            threads.push_back(thread);
        }
    }
    threads.push_back(own_thread_id());
    return threads;
}

} // namespace clgauge::detail
