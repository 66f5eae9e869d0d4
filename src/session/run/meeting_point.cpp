// Sets up the mailbox, the roster and the variables that lead a program to them.
#include "session/run/meeting_point.hpp"

#include "os/this_process.hpp"
#include "session/run/executable.hpp"

#include <clgauge/error.hpp>

#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::string prepend_to(const std::string& ours, const char* variable) {
    const std::string theirs = environment_variable(variable).value_or("");
    return theirs.empty() ? ours : ours + ":" + theirs;
}

const char* cause_of(Obstacle obstacle) {
    switch (obstacle) {
    case Obstacle::is_static:
        return "is linked statically";
    case Obstacle::is_privileged:
        return "gains rights as it starts, as a setuid program does";
    case Obstacle::is_foreign:
        return "is built for another processor or C library";
    case Obstacle::is_unreadable:
        return "may be run but not read";
    case Obstacle::other_run:
        return "ran under another 'clgauge run'";
    case Obstacle::mailbox_full:
        return "started while too many others were waiting for clgauge to hear of them";
    case Obstacle::out_of_reach:
        break;
    }
    return "could not reach clgauge, as happens under another user or in a sandbox";
}

} // namespace

MeetingPoint::MeetingPoint()
    : mailbox_(folder_.path() + "/mailbox"),
      library_((std::filesystem::path{own_executable()}.parent_path() / CLGAUGE_PRELOAD_PATH).lexically_normal()) {
    if (access(library_.c_str(), R_OK) != 0) {
        throw Error{fmt::format("cannot read {}: {}. It has to move together with this tool; install clgauge again.",
                                library_, last_os_error())};
    }
    if (library_.find_first_of(" :") != std::string::npos) { // LD_PRELOAD has no way to quote these characters.
        std::filesystem::create_symlink(library_, folder_.path() + "/preload.so");
        library_ = folder_.path() + "/preload.so";
    }
    const std::string path = folder_.path() + "/roster";
    const Descriptor file{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (!file || !write_all(file.number(), std::string(sizeof(Roster), '\0')) ||
        !(roster_ = Mapping::of_file(file, Mapping::Access::write))) {
        throw Error{
            fmt::format("cannot write in {}: {}. Set TMPDIR to another folder.", folder_.path(), last_os_error())};
    }
    new (roster_.data()) Roster;
    address_ = offer(path);
    roster().library = ToolFile::parse(offer(library_)).value();
    roster().mailbox = ToolFile::parse(offer(folder_.path() + "/mailbox")).value();
}

/// Keeps the file open, and returns the text of its `ToolFile`.
std::string MeetingPoint::offer(const std::string& path) {
    const int file = offered_.emplace_back(open(path.c_str(), O_PATH | O_CLOEXEC)).number();
    struct stat status {};
    if (fstat(file, &status) != 0) {
        throw Error{fmt::format("cannot open {}. Raise 'ulimit -n'.", path)};
    }
    return fmt::format("{}:/proc/{}/fd/{}:{}", status.st_ino, getpid(), file, path);
}

std::map<std::string, std::string> MeetingPoint::environment() const {
    return {{Roster::variable, address_},
            {"LD_PRELOAD", prepend_to(library_, "LD_PRELOAD")},
            {"ASAN_OPTIONS", prepend_to(Roster::asan_option, "ASAN_OPTIONS")}};
}

void MeetingPoint::expect(const std::string& program) const {
    const Executable file = Executable::in_path(program.c_str());
    if (const std::optional<Obstacle> obstacle = file.obstacle(); obstacle && !file.is_system_helper()) {
        roster().unfollowed.add(file.name(), *obstacle);
    }
}

std::set<std::string> MeetingPoint::unfollowed() const {
    std::set<std::string> sentences;
    for (const Unfollowed::Entry& entry : roster().unfollowed.entries) {
        if (entry.count != 0) {
            const std::string_view name{entry.name.data(), strnlen(entry.name.data(), entry.name.size())};
            sentences.insert(
                fmt::format("'{}' {}, so the totals lack any OpenCL work that it did", name, cause_of(entry.obstacle)));
        }
    }
    if (const std::uint32_t others = roster().unfollowed.others; others != 0) {
        sentences.insert(fmt::format("{} more processes could not be followed", others));
    }
    return sentences;
}

void MeetingPoint::dismiss() const {
    roster().is_over = true;
    roster().settings.wants = 0;
}

} // namespace clgauge::detail
