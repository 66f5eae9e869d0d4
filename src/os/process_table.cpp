// Parses /proc/PID/stat, and follows the parent ids in it.
#include "os/process_table.hpp"

#include "os/program_name.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <ctime>
#include <filesystem>
#include <map>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace clgauge::detail {

std::string LiveProcess::name() const {
    const std::vector<std::string> command = read_proc_file(std::to_string(id) + "/cmdline");
    return command.empty() ? short_name : program_name(command);
}

std::chrono::nanoseconds LiveProcess::age() const {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    const std::chrono::nanoseconds tick{1'000'000'000 / sysconf(_SC_CLK_TCK)};
    return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec} -
           tick * static_cast<std::int64_t>(start_ticks);
}

std::optional<LiveProcess> live_process(int id) {
    const std::vector<std::string> text = read_proc_file(std::to_string(id) + "/stat");
    const std::size_t name_end = text.empty() ? std::string::npos : text[0].rfind(')');
    if (name_end == std::string::npos) {
        return std::nullopt;
    }
    const std::size_t name_start = text[0].find('(') + 1;
    LiveProcess process{id, 0, false, text[0].substr(name_start, name_end - name_start)};
    std::istringstream fields{text[0].substr(name_end + 1)};
    char state = 0;
    fields >> state >> process.parent;
    std::string threads;
    for (int field = 5; field <= 20; ++field) { // In proc(5), field 20 is the number of threads.
        fields >> threads;
    }
    std::string unused;
    fields >> unused >> process.start_ticks;
    process.is_asleep = state != 'R' && state != 'D';
    // The state is that of the first thread, which may end before the others.
    const bool has_ended = (state == 'Z' || state == 'X') && parse_exactly<int>(threads).value_or(0) <= 1;
    return has_ended ? std::nullopt : std::optional{process};
}

std::vector<LiveProcess> live_descendants(const std::set<int>& excepted) {
    if (siginfo_t any{}; waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return {}; // There is no child, so the table need not be read.
    }
    std::multimap<int, LiveProcess> by_parent;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc", ignored}) {
        const std::optional<int> id = parse_exactly<int>(entry.path().filename().native());
        if (const std::optional<LiveProcess> process =
                id && excepted.count(*id) == 0 ? live_process(*id) : std::nullopt) {
            by_parent.emplace(process->parent, *process);
        }
    }
    std::vector<LiveProcess> found;
    for (std::size_t next = 0; next <= found.size(); ++next) {
        const auto [first, last] = by_parent.equal_range(next == 0 ? getpid() : found[next - 1].id);
        std::transform(first, last, std::back_inserter(found), [](const auto& child) { return child.second; });
        by_parent.erase(first, last);
    }
    return found;
}

} // namespace clgauge::detail
