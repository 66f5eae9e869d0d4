// Checks every offset in a ledger, merges the tallies of all queues, and estimates what sampling skipped.
#include "record/ledger_reader.hpp"

#include "record/ledger_view.hpp"
#include "record/timeline.hpp"

#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>
#include <utility>

namespace clgauge::detail {
namespace {

using ledger::Ref;
using ledger::Tally;

Samples read_histogram(const LedgerView& block, const Tally& tally) {
    Samples samples;
    if (tally.count == 0) {
        return samples;
    }
    for (std::size_t octave = 0; octave < tally.octaves.size(); ++octave) {
        if (tally.octaves[octave]) {
            samples.sketch.add_octave(octave, block.at(tally.octaves[octave]));
        }
    }
    samples.count = tally.count;
    samples.sum = tally.sum;
    samples.min = std::min(tally.min, tally.max);
    samples.max = tally.max;
    const long double shift = samples.sum / samples.count - tally.pivot;
    samples.squared_deviations = std::max(0.0L, tally.squares - shift * shift * samples.count);
    return samples;
}

/// Scales up for the launches that sampling passed over. `drawn` were chosen at random, and `forced` were the first.
void estimate(Sum& sum, std::uint64_t skipped, const Samples& drawn, const std::vector<std::uint64_t>& forced) {
    Samples basis = drawn;
    // First launches are often slow, so they are used only if none was drawn, and the very first only if it is alone.
    for (auto duration = forced.rbegin(); duration != forced.rend(); ++duration) {
        if (basis.count == 0 || (drawn.count == 0 && duration + 1 != forced.rend())) {
            basis.add(*duration);
        }
    }
    sum.estimated = true;
    sum.skipped = skipped;
    if (drawn.count <= limits::sampled_burst) {
        sum.unbounded = true;
    } else {
        // The variance has two parts: the error of the mean, and the scatter of the skipped launches about it. With few
        // samples it is widened, as by Student's t.
        const auto n = static_cast<double>(basis.count);
        const auto rest = static_cast<double>(skipped);
        const double widening = 1 + 1.21 / (n - 1) + 1.1 / std::pow(n - 1, 2) + 3.2 / std::pow(n - 1, 5);
        // The launches of a burst may be so alike that they are worth only one sample.
        sum.variance = std::pow(basis.stddev() * widening, 2) * (rest * rest / n + rest) * limits::sampled_burst;
    }
    if (basis.count > 0) {
        sum.ns += std::round(basis.sum / basis.count * skipped);
    }
}

/// Merges the tallies of all queues for one variant and shape.
struct GroupTallies {
    std::uint64_t sequence = UINT64_MAX;
    Sum sum;
    std::vector<ledger::Sample> kept;
    Samples rest;
    SiteCounts sites;

    /// Returns the tally's own sum.
    Sum add(const LedgerView& block, const Tally& tally) {
        Samples histogram = read_histogram(block, tally);
        Samples drawn = histogram;
        const std::size_t kept_before = kept.size();
        std::vector<std::uint64_t> forced;
        Sum own{0, histogram.count, tally.bytes, tally.unsized, histogram.sum};
        constexpr std::size_t block_size = std::tuple_size_v<ledger::SampleBlock>;
        const std::uint64_t skipped = tally.skipped;
        own.calls = std::max(tally.calls, skipped);
        const std::uint64_t timed = own.calls - skipped;
        for (std::size_t i = 0; i < std::min<std::uint64_t>(timed, Tally::kept); ++i) {
            const Ref<ledger::SampleBlock> samples = tally.blocks[i / block_size];
            const ledger::Sample sample = samples ? block.at(samples)[i % block_size] : ledger::Sample{};
            if (sample.sequence != 0) {
                kept.push_back(sample);
            }
            if (sample.duration != ledger::Sample::pending) {
                ++own.measured;
                own.ns += sample.duration;
                i < limits::always_timed ? forced.push_back(sample.duration) : drawn.add(sample.duration);
            }
        }
        std::transform(tally.faults.begin(), tally.faults.end(), tally.refusals.begin(), own.faults.begin(),
                       std::plus<>{});
        const std::uint64_t carried = std::min(tally.carried, timed);
        own.calls -= carried;
        own.faults[index_of(Fault::unfinished)] += timed - std::min(timed, carried + own.measured + own.fault_total());
        own.shared = tally.shared;
        own.unbinned = tally.unbinned;
        if (skipped != 0 && own.faults[index_of(Fault::shared_stamps)] != 0) {
            // A batch's stamps also span the launches that were passed over, which may be of any kernel. So may those
            // of a launch that seemed to be alone.
            own.faults[index_of(Fault::shared_stamps)] += skipped + own.measured;
            SharedTime& wider = own.shared[index_of(Scope::kernels_or_transfers)];
            const SharedTime narrow = std::exchange(own.shared[index_of(Scope::variant)], {});
            wider = {wider.commands + narrow.commands + std::exchange(own.measured, 0),
                     wider.ns + narrow.ns + static_cast<std::uint64_t>(std::exchange(own.ns, 0))};
            kept.resize(kept_before);
            histogram = {};
        } else if (skipped != 0) {
            estimate(own, skipped, drawn, forced);
        }
        sequence = std::min(sequence, tally.sequence);
        sum.add(own);
        rest.merge(histogram);
        sites.add(block.sites(tally));
        return own;
    }

    Group group() {
        std::sort(kept.begin(), kept.end(), [](const auto& a, const auto& b) { return a.sequence < b.sequence; });
        Group group{sequence, sum, {}, {}, {}, sites};
        for (const ledger::Sample& sample : kept) {
            if (sample.duration == ledger::Sample::pending) {
                continue;
            }
            if (&sample == kept.data()) {
                group.first = sample.duration;
            } else {
                group.later.add(sample.duration);
            }
        }
        group.later.merge(rest);
        return group;
    }
};

/// Merges the tallies of all queues on one device.
struct DeviceTallies {
    const ledger::Timeline* timeline = nullptr;
    Sum sum;
    EventUse events;
    std::set<std::uint32_t> lanes;
    bool in_order = true;
    bool has_others = false; ///< The timeline also holds the commands of threads that are left out.

    void add(const Tally& tally, const Sum& own) {
        sum.add(own.as_total(Scope::device));
        lanes.insert(tally.lane);
        in_order = in_order && tally.in_order;
        const auto less = [](std::uint64_t count, std::uint64_t part) { return count - std::min(count, part); };
        const std::uint64_t refused = std::accumulate(tally.refusals.begin(), tally.refusals.end(), std::uint64_t{0});
        const std::uint64_t read = less(tally.timed(), refused + tally.carried);
        const std::uint64_t added = less(read, tally.borrowed);
        const bool may_skip = tally.kind == CommandKind::kernel && tally.skipped == 0;
        const std::uint64_t bare = tally.has_our_flag ? less(own.calls, added + tally.flagged) : 0;
        events.add({added, tally.flagged, bare, read, may_skip ? less(added, tally.framed + limits::always_timed) : 0,
                    tally.keeps_flag ? tally.flagged : 0, tally.keeps_flag ? less(own.calls, tally.flagged) : 0});
    }

    Busy busy() const {
        const auto ns = static_cast<std::uint64_t>(sum.ns);
        Busy read;
        if (has_others) {
            read.ns = read.placed = ns;
            read.may_overlap = read.overlaps_unknown = lanes.size() > 1 || !in_order;
        } else if (timeline != nullptr) {
            read = {busy_time(*timeline), timeline->placed, timeline->may_overlap};
        }
        if (sum.skipped == 0) {
            read.most = ns;
        } else if (timeline != nullptr && !has_others && !timeline->may_overlap && timeline->skipped == sum.skipped) {
            read.most = span_of(*timeline) + timeline->tail;
        } else {
            read.most.reset();
        }
        return read;
    }
};

void read_commands(const LedgerView& block, const ThreadTags& others, Activity& activity) {
    std::map<std::pair<Variant, Shape>, GroupTallies> groups;
    std::map<DeviceDescription, DeviceTallies> devices;
    for (Ref<Tally> ref{block.header().last_tally.load(std::memory_order_acquire)}; ref;) {
        const Tally& tally = block.at(ref);
        LedgerView::require(tally.earlier.offset < ref.offset);
        ref = tally.earlier;
        if (tally.calls == 0) {
            continue;
        }
        Variant variant = block.variant(tally);
        DeviceTallies& device = devices[variant.device];
        if (others.has(tally.thread)) {
            device.has_others = true;
            continue;
        }
        const Ref<ledger::Timeline> timeline = block.at(tally.device).timeline;
        device.timeline = timeline ? &block.at(timeline) : nullptr;
        if (tally.kernel && block.at(tally.kernel).binary != 0) {
            activity.program_of_binary[block.at(tally.kernel).binary] = variant.program;
        }
        activity.next_sequence = std::max(activity.next_sequence, tally.sequence + 1);
        const std::string region =
            tally.kind == CommandKind::kernel ? variant.region : std::exchange(variant.region, {});
        const Sum own = groups[{std::move(variant), tally.shape}].add(block, tally);
        activity.launch_count += tally.kind == CommandKind::kernel ? own.calls : 0;
        device.add(tally, own);
        if (!region.empty()) {
            activity.by_region[region].add(own.as_total(Scope::variant));
        }
    }
    for (auto& [key, tallies] : groups) {
        activity.groups.emplace(key, tallies.group());
    }
    for (const auto& [description, device] : devices) {
        if (!device.lanes.empty()) {
            activity.busy[description] = device.busy();
            EventUse& events = activity.events[description] = device.events;
            events.queued = device.timeline != nullptr
                                ? queued_share(*device.timeline) * static_cast<double>(events.added + events.flagged)
                                : 0;
        }
    }
}

void read_launches(const LedgerView& block, const ThreadTags& others, Activity& activity) {
    std::uint32_t left_out = 0;
    for (std::uint32_t number = 0; number < limits::logged_launches; ++number) {
        const Ref<ledger::Launch> ref = block.header().launches[number];
        if (!ref) {
            continue;
        }
        const ledger::Launch launch = block.at(ref);
        LedgerView::require(index_of(launch.fault) < fault_count);
        if (!launch.tally || others.has(block.at(launch.tally).thread)) {
            ++left_out;
        } else {
            const Tally& tally = block.at(launch.tally);
            activity.launches.push_back({number - left_out, block.variant(tally), tally.shape, launch});
        }
    }
}

void read_programs(const LedgerView& block, ProgramBuilds& builds) {
    std::map<std::uint32_t, std::shared_ptr<const std::string>> codes; // Many programs may have one source.
    for (Ref<ledger::Program> ref{block.header().last_program.load(std::memory_order_acquire)}; ref;) {
        const ledger::Program record = block.at(ref);
        LedgerView::require(record.earlier.offset < ref.offset && record.origin <= ProgramOrigin::unknown);
        ref = record.earlier;
        ProgramFacts& facts =
            record.is_rest ? builds.rest.emplace() : builds.programs[{record.hash, block.text(record.options)}];
        facts.origin = record.origin;
        facts.turn = record.turn;
        facts.built = record.built;
        facts.failed = record.failed;
        facts.log = record.has_log ? std::optional{block.text(record.log)} : std::nullopt;
        if (record.binary != 0) {
            facts.binaries = {record.binary};
        }
        std::istringstream kernels{block.text(record.kernels)};
        for (std::string name; std::getline(kernels, name, ';');) {
            facts.kernels.insert(name);
        }
        const std::string parts = block.text(record.parts);
        for (std::uint64_t id = 0, at = 0; at + sizeof id <= parts.size(); at += sizeof id) {
            std::memcpy(&id, parts.data() + at, sizeof id);
            facts.parts.insert(id);
        }
        for (const ledger::BuildStack& each : record.stacks) {
            if (const std::optional<Site> site = block.site(each.stack)) {
                facts.sites[each.has_failed ? 1 : 0][*site] += each.count;
            }
        }
        if (record.code.first) {
            std::shared_ptr<const std::string>& code = codes[record.code.first.offset];
            facts.code = code = code != nullptr ? code : std::make_shared<const std::string>(block.text(record.code));
        }
    }
}

/// Moves launch time into `other_calls`. Threads' launches may overlap, so no phase gives up more time than it has.
void add_launch_time(const ledger::LaunchTime& time, Activity& activity) {
    for (std::size_t i = 0; i < ledger::LaunchTime::functions.size(); ++i) {
        ledger::Call& call = activity.calls[index_of(ledger::LaunchTime::functions[i])];
        call = {call.count + time.counts[i], call.ns + time.ns[i], call.partial || time.partial[i]};
    }
    for (const Phase phase : {Phase::waiting, Phase::mapped, Phase::rest}) {
        const std::uint64_t moved = std::min(activity.phases[index_of(phase)], time.during[index_of(phase)].load());
        activity.phases[index_of(phase)] -= moved;
        activity.phases[index_of(Phase::other_calls)] += moved;
    }
}

std::shared_ptr<const Progress> read_progress(const ledger::Progress& stored) {
    Progress progress{stored.calls,  stored.commands,     stored.end_of_work, stored.stack_ns,
                      stored.served, stored.first_served, stored.stride,      {}};
    LedgerView::require(progress.stride != 0);
    for (const std::uint64_t time : stored.times) {
        if (time == 0 || time > progress.end_of_work) {
            break;
        }
        progress.times.push_back(time);
    }
    return std::make_shared<const Progress>(std::move(progress));
}

} // namespace

LedgerOwner read_owner(const Mapping& block) {
    const LedgerView checked{block};
    return {checked.text(checked.header().process_name), checked.header().process_start};
}

Activity read_ledger(const Mapping& block, std::uint64_t until, const ThreadTags& others) {
    const LedgerView checked{block};
    const ledger::Header& header = checked.header();
    Activity activity;
    read_commands(checked, others, activity);
    read_launches(checked, others, activity);
    read_programs(checked, activity.builds);
    activity.history = others.empty() ? read_history(block) : nullptr;
    if (header.progress) {
        activity.progress = read_progress(checked.at(header.progress));
        activity.stack_ns = activity.progress->stack_ns;
    }
    activity.shares_process = !others.empty();
    const ledger::HostTime host = header.host;
    LedgerView::require(index_of(host.phase) < phase_count && index_of(header.rejections.function) < function_count);
    activity.calls = host.calls;
    activity.phases = host.phases;
    activity.phases[index_of(host.phase)] += until - std::min(until, host.since);
    for (const ledger::LaunchTime& time : header.launch_times) {
        add_launch_time(time, activity);
    }
    activity.memory = header.memory;
    activity.rejections = header.rejections;
    activity.rejections.kernel.back() = '\0';
    activity.unknown_commands = header.unknown_commands;
    activity.unknown_commands.function.back() = '\0';
    activity.lost = header.lost;
    activity.blind_spots = header.blind_spots;
    activity.has_opencv = header.has_opencv != 0;
    return activity;
}

} // namespace clgauge::detail
