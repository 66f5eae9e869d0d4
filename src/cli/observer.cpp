#include "cli/observer.hpp"

#include "opencl/ledger_reader.hpp"
#include "os/this_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <set>
#include <unistd.h>

namespace clgauge::detail {
namespace {

namespace fs = std::filesystem;

std::string before(const std::string& ours, const char* variable) {
    const std::string theirs = environment_variable(variable).value_or("");
    return theirs.empty() ? ours : ours + ":" + theirs;
}

} // namespace

Observer::Observer(Settings settings, TraceFile* trace)
    : settings_(std::move(settings)), trace_(trace),
      preload_((fs::path{own_executable()}.parent_path() / CLGAUGE_PRELOAD_PATH).lexically_normal()) {
    if (access(preload_.c_str(), R_OK) != 0) {
        throw Error{fmt::format("cannot read {}: {}. It has to move together with this tool; install clgauge again.",
                                preload_, last_os_error())};
    }
    if (preload_.find_first_of(" :") != std::string::npos) { // LD_PRELOAD has no way to quote them
        fs::create_symlink(preload_, folder_.path() + "/preload.so");
        preload_ = folder_.path() + "/preload.so";
    }
    const Descriptor file{open((folder_.path() + ledger::orders_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (!file || !write_all(file.number(), std::string(sizeof(ledger::Orders), '\0')) ||
        !(orders_ = Mapping::of_file(file, Mapping::Access::write))) {
        throw Error{
            fmt::format("cannot write in {}: {}. Set TMPDIR to another folder.", folder_.path(), last_os_error())};
    }
    new (orders_.data()) ledger::Orders;
    mailbox_.emplace(folder_.path() + ledger::mailbox_file);
}

Observer::~Observer() {
    orders().wants = 0; // for processes that outlive us
}

std::map<std::string, std::string> Observer::environment() const {
    // AddressSanitizer refuses to start behind a preloaded library unless it is told that this is meant.
    return {{ledger::folder_variable, folder_.path()},
            {"LD_PRELOAD", before(preload_, "LD_PRELOAD")},
            {"ASAN_OPTIONS", before("verify_asan_link_order=0", "ASAN_OPTIONS")}};
}

void Observer::started(int process, std::uint64_t when) {
    program_ = process;
    program_start_ = when;
}

std::vector<int> Observer::descriptors() const {
    std::vector<int> descriptors{mailbox_->descriptor()};
    for (const Watched& process : running_) {
        descriptors.push_back(process.watch->descriptor());
    }
    return descriptors;
}

bool Observer::admit_journal(const Mailbox::Letter& letter) {
    Mapping block = Mapping::of_file(letter.file, Mapping::Access::write);
    if (!block || block.size() != sizeof(journal::Block) ||
        reinterpret_cast<journal::Block*>(block.data())->layout != journal::Block::current) {
        return false;
    }
    const auto is_sender = [&](const Watched& process) { return process.recording.process == letter.sender; };
    if (const auto sender = std::find_if(running_.begin(), running_.end(), is_sender); sender != running_.end()) {
        sender->events = std::make_unique<ProcessEvents>(std::move(block), sender->recording, settings_, trace_);
    }
    return true;
}

void Observer::admit(const Mailbox::Letter& letter) {
    Watched process{{"program", letter.sender, steady_ns(), 0, false, nullptr, {}},
                    Mapping::of_file(letter.file, Mapping::Access::read),
                    std::nullopt};
    if (process.block.size() < sizeof(ledger::Header)) {
        process.recording.problem = "there was no room to record its OpenCL calls. Raise 'ulimit -v', '-f' or '-n'.";
    } else {
        try {
            const LedgerOwner owner = read_owner(process.block);
            process.recording.name = owner.name;
            process.recording.start = owner.start;
        } catch (const Error& error) {
            process.recording.problem = error.what();
        }
    }
    const auto same_id = [&](const Watched& other) { return other.recording.process == letter.sender; };
    if (const auto replaced = std::find_if(running_.begin(), running_.end(), same_id); replaced != running_.end()) {
        close(replaced, process.recording.start); // it has called exec
    } else if (letter.sender == program_) {
        process.recording.start = program_start_;
    }
    process.watch.emplace(letter.sender);
    running_.push_back(std::move(process));
}

void Observer::read(Watched& process, std::uint64_t now) {
    Recording& recording = process.recording;
    recording.end = now;
    if (!recording.problem.empty()) {
        return;
    }
    try {
        const auto clipped = [&](std::uint64_t time) { return std::clamp(time, orders().from, orders().until); };
        Activity activity = read_ledger(process.block, clipped(now));
        activity.whole_program = true;
        // The time before the recorder was loaded.
        const std::uint64_t wall = clipped(now) - std::min(clipped(now), clipped(recording.start));
        activity.phases[index_of(Phase::rest)] += wall - std::min(wall, activity.wall());
        recording.activity = std::make_shared<Activity>(std::move(activity));
        if (process.events) {
            process.events->describe(recording, !recording.has_ended || now > orders().until ||
                                                    orders().from > std::max(recording.start, program_start_));
        } else {
            recording.frames = FrameLog{settings_}.keys();
        }
    } catch (const Error& error) {
        recording.activity = nullptr;
        recording.problem = error.what();
    }
}

void Observer::close(std::list<Watched>::iterator process, std::uint64_t when) {
    if (process->events) {
        process->events->finish();
    }
    process->recording.has_ended = true;
    read(*process, when);
    ended_.push_back(std::move(process->recording));
    running_.erase(process);
}

Nanoseconds Observer::update() {
    // Before the letters, so that none of a process that has ended is still on its way.
    std::set<const ProcessWatch*> gone;
    for (const Watched& process : running_) {
        if (process.watch->has_ended()) {
            gone.insert(&*process.watch);
        }
    }
    const std::uint64_t now = steady_ns();
    while (const std::optional<Mailbox::Letter> letter = mailbox_->take()) {
        if (!admit_journal(*letter)) {
            admit(*letter);
        }
    }
    Nanoseconds rest = std::chrono::hours{1};
    for (auto next = running_.begin(); next != running_.end();) {
        const auto process = next++;
        if (gone.count(&*process->watch) != 0 && process->watch->has_ended()) {
            close(process, now);
        } else if (process->events) {
            rest = std::min(rest, rest_after(process->events->drain()));
        }
    }
    return rest;
}

void Observer::finish_trace() {
    for (const Watched& process : running_) {
        if (process.events) {
            process.events->finish();
        }
    }
}

std::vector<Recording> Observer::recordings() {
    std::vector<Recording> all = ended_;
    const std::uint64_t now = steady_ns();
    for (Watched& process : running_) {
        read(process, now);
        all.push_back(process.recording);
    }
    std::stable_sort(all.begin(), all.end(), [](const Recording& a, const Recording& b) { return a.start < b.start; });
    return all;
}

} // namespace clgauge::detail
