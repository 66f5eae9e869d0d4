// Sets up the recorder that `clgauge run` loads into each process. It starts no driver and no thread.
#include "opencl/recorder.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"
#include "preload/experiments/experiment.hpp"
#include "preload/tool_link.hpp"

#include <cerrno>

namespace clgauge::detail {
namespace {

[[gnu::constructor]] void use_outer_region_slot() {
    if (RegionNames::slot != 1) { // By the second call, other threads may be reading the slot.
        RegionNames::slot = 1;
    }
}

/// The program has one source of regions, and so has each plug-in with its own copy of clgauge.
std::array<std::atomic<RegionSource>, 256> sources{};
std::atomic<std::size_t> sources_used{0};

const RegionLink* latest_region() {
    const RegionLink* latest = nullptr;
    for (std::size_t i = 0; i < sources_used.load(std::memory_order_acquire); ++i) {
        const RegionSource source = sources[i].load(std::memory_order_acquire);
        const RegionLink* const link = source != nullptr ? source() : nullptr;
        latest = link != nullptr && (latest == nullptr || link->begin > latest->begin) ? link : latest;
    }
    return latest;
}

void replace_source(RegionSource old, RegionSource added) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (RegionSource expected = old; sources[i].compare_exchange_strong(expected, added)) {
            sources_used = std::max(sources_used.load(), i + 1); // The caller holds the dynamic loader's lock.
            RegionNames::source = latest_region;
            return;
        }
    }
}

/// Writes the part of a region that lies between --skip and the end of --duration. After that end, the regions around
/// it are written too, since they may not end before the report.
[[gnu::noinline]] void clip_region(Recorder& recorder, const RegionLink& ended, std::uint64_t end) {
    constexpr std::uint32_t is_written = 1U << 31U; // The flags of a `RegionLink` leave this bit to us.
    thread_local bool has_passed_end = false;
    const ledger::RecordingSettings& window = recorder.settings;
    const bool is_past_end = end > window.until;
    // Between the end of the window and the report, `clgauge run` wants only calls.
    Journal* const journal =
        !is_past_end || recorder.wants(wants::regions | wants::calls) ? recorder.journal() : nullptr;
    if (journal == nullptr) {
        return;
    }
    bool has_news = !has_passed_end;
    for (const RegionLink* link = &ended; link != nullptr; link = is_past_end ? link->outer : nullptr) {
        if (link->begin < window.until && (link->flags & is_written) == 0) {
            link->flags |= is_written;
            journal->clipped_region(*link, recorder.regions.path_of(*link), std::max(link->begin, window.from),
                                    std::min(end, window.until));
            has_news = true;
        }
    }
    if (is_past_end && has_news && (ended.flags & region_flag::ends_anywhere) == 0) {
        journal->passed_end();
        has_passed_end = true;
    }
}

void take_ended_region(const RegionLink* link, std::uint64_t end) {
    Recorder& recorder = Recorder::instance();
    if (link->begin >= recorder.settings.from && end <= recorder.settings.until) {
        recorder.region_ended(*link, end);
    } else if (end > recorder.settings.from) {
        clip_region(recorder, *link, end);
    }
}

Recorder* connected_recorder() {
    ToolLink& tool = ToolLink::instance();
    Roster* const roster = tool.roster();
    if (roster == nullptr) {
        return nullptr;
    }
    const Descriptor file = memory_file(affordable_size(Ledger::usual_size, Ledger::least_size));
    Mapping block = Mapping::of_file(file, Mapping::Access::write);
    if (!block || block.size() < Ledger::least_size) {
        tool.send_ledger({}); // `clgauge run` then reports that there was no room.
        return nullptr;
    }
    static Ledger* ledger = nullptr;
    ledger = new Ledger{std::move(block)};
    ledger::Header& header = ledger->header();
    header.process_start = tool.process_start();
    header.process_name = ledger->write(program_name(own_command_line()));

    auto* const recorder = new Recorder{roster->settings, true};
    recorder->memory.open(header.memory);
    if (roster->settings.experiment != Experiment::none && (header.progress = ledger->make<ledger::Progress>())) {
        recorder->progress = &ledger->at(header.progress);
        recorder->progress->stride = std::max<std::uint64_t>(roster->settings.progress_stride, 1);
        begin_experiment(roster->settings.experiment);
    }
    recorder->switch_to(ledger, tool.process_start());
    tool.send_ledger(file);
    return recorder;
}

} // namespace

Journal* make_journal() {
    const Descriptor file = memory_file(Journal::block_size());
    Mapping block = Mapping::of_file(file, Mapping::Access::write);
    if (!block || journal::rings_in(block.size()) == 0) {
        return nullptr;
    }
    auto journal = std::make_unique<Journal>(std::move(block), nullptr);
    return ToolLink::instance().send_journal(file) ? journal.release() : nullptr;
}

Recorder* make_recorder() {
    const int error = errno;
    use_outer_region_slot(); // Another library's constructor may call OpenCL before ours has run.
    Recorder* recorder = connected_recorder();
    if (recorder == nullptr) {
        // `clgauge run` has ended, or cannot be reached. The program goes on as if we were not there.
        static ledger::RecordingSettings nothing;
        nothing.profile = false;
        recorder = new Recorder{nothing, false};
    }
    errno = error;
    return recorder;
}

} // namespace clgauge::detail

extern "C" [[gnu::visibility("default")]] const clgauge::detail::OuterTable clgauge_outer_v1{
    clgauge::detail::replace_source, clgauge::detail::take_ended_region};
