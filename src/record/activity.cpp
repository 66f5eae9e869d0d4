// Adds activities up, over time and over processes.
#include "record/activity.hpp"

#include "os/stable_hash.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace clgauge::detail {

void Sum::add(const Sum& other) {
    calls += other.calls;
    measured += other.measured;
    bytes += other.bytes;
    unsized += other.unsized;
    ns += other.ns;
    variance += other.variance;
    estimated = estimated || other.estimated;
    unbounded = unbounded || other.unbounded;
    std::transform(faults.begin(), faults.end(), other.faults.begin(), faults.begin(), std::plus<>{});
    for (std::size_t scope = 0; scope < shared.size(); ++scope) {
        shared[scope] = {shared[scope].commands + other.shared[scope].commands,
                         shared[scope].ns + other.shared[scope].ns};
    }
    skipped += other.skipped;
    unbinned += other.unbinned;
}

Sum Sum::as_total(Scope scope) const {
    Sum total = *this;
    std::uint64_t& untold = total.faults[index_of(Fault::shared_stamps)];
    for (std::size_t inner = 0; inner <= index_of(scope); ++inner) {
        const SharedTime batches = std::exchange(total.shared[inner], {});
        total.ns += batches.ns;
        total.measured += batches.commands;
        untold -= std::min(untold, batches.commands);
    }
    return total;
}

void SiteCounts::add(const Site& site, Count count) {
    Count& sum = counts_[site];
    sum = {sum.seen + count.seen, sum.weight + count.weight};
}

void SiteCounts::add(const SiteCounts& other) {
    for (const auto& [site, count] : other.counts_) {
        add(site, count);
    }
}

std::vector<Site> SiteCounts::ranked(std::uint64_t commands) const {
    std::uint64_t seen = 0;
    std::multimap<std::uint64_t, const std::pair<const Site, Count>*, std::greater<>> by_weight;
    for (const auto& entry : counts_) {
        seen += entry.second.seen;
        by_weight.emplace(entry.second.weight, &entry);
    }
    std::vector<Site> sites;
    sites.reserve(counts_.size());
    for (const auto& [weight, entry] : by_weight) {
        sites.emplace_back(entry->first).calls = seen == commands ? std::optional{entry->second.seen} : std::nullopt;
    }
    return sites;
}

void EventUse::add(const EventUse& other) {
    *this = {added + other.added,
             flagged + other.flagged,
             bare + other.bare,
             read + other.read,
             optional + other.optional,
             lingering + other.lingering,
             lingering_bare + other.lingering_bare,
             queued + other.queued};
}

std::uint64_t Sum::fault_total() const {
    return std::accumulate(faults.begin(), faults.end(), std::uint64_t{0});
}

std::optional<Sum> busy_sum(const Busy& busy, Sum commands) {
    if (commands.estimated && busy.may_overlap) {
        return std::nullopt;
    }
    const long double unplaced = std::max(0.0L, commands.ns - busy.placed);
    commands.ns = busy.ns;
    if (unplaced > 0) {
        commands.ns += std::round(busy.placed > 0 ? unplaced * busy.ns / busy.placed : unplaced);
        commands.estimated = true;
        commands.unbounded = true;
    }
    if (busy.overlaps_unknown) {
        commands.estimated = commands.unbounded = true;
    }
    return commands;
}

std::optional<KernelHash> Activity::kernel_hash() const {
    std::map<std::uint64_t, std::uint64_t> binary_of_program;
    for (const auto& [binary, program] : program_of_binary) {
        binary_of_program[program] = binary;
    }
    std::set<std::tuple<std::uint64_t, std::string, std::string>> kernels;
    for (const auto& [key, group] : groups) {
        if (const Variant& variant = key.first; variant.kind == CommandKind::kernel) {
            kernels.emplace(variant.program, variant.name, variant.options);
        }
    }
    // Each set is sorted by itself, so that `names` comes out the same for a source and for its binary.
    std::multiset<std::string> sources;
    std::multiset<std::string> binaries;
    std::multiset<std::string> names;
    for (const auto& [program, name, options] : kernels) {
        sources.insert(std::to_string(program));
        binaries.insert(std::to_string(binary_of_program.try_emplace(program, program).first->second));
        names.insert(std::string{name}.append(" ").append(options));
    }
    const auto hash_of = [](const std::multiset<std::string>& lines) {
        StableHash hash;
        for (const std::string& line : lines) {
            hash.add(line + '\n');
        }
        return hash.value();
    };
    return names.empty() ? std::nullopt
                         : std::optional{KernelHash{hash_of(sources), hash_of(binaries), hash_of(names)}};
}

std::uint64_t Activity::wall() const {
    return std::accumulate(phases.begin(), phases.end(), std::uint64_t{0});
}

double Activity::device_time() const {
    long double ns = 0;
    for (const auto& [key, group] : groups) {
        ns += launch_count == 0 || key.first.kind == CommandKind::kernel
                  ? group.sum.as_total(Scope::kernels_or_transfers).ns
                  : 0;
    }
    return static_cast<double>(ns);
}

bool Activity::lacks_commands() const {
    return lost != 0 || !unseen_work.empty() || (blind_spots & ledger::blind_spot::hides_commands) != 0;
}

std::map<DeviceDescription, Sum> Activity::sums_by_device() const {
    std::map<DeviceDescription, Sum> sums;
    for (const auto& [key, group] : groups) {
        sums[key.first.device].add(group.sum.as_total(Scope::device));
    }
    return sums;
}

void Activity::append(const Activity& next) {
    for (const auto& [key, group] : next.groups) {
        const auto [place, is_new] = groups.try_emplace(key, group);
        Group& mine = place->second;
        if (is_new) {
            mine.sequence += next_sequence;
            continue;
        }
        const bool was_empty = mine.sum.calls == 0; // All its commands were carried over to the next ledger.
        mine.sum.add(group.sum);
        if (was_empty) {
            mine.first = group.first;
        } else if (group.first) {
            (several_processes ? mine.other_firsts : mine.later).add(*group.first);
        }
        mine.later.merge(group.later);
        mine.sites.add(group.sites);
        mine.other_firsts.merge(group.other_firsts);
    }
    for (const auto& [region, sum] : next.by_region) {
        by_region[region].add(sum);
    }
    next_sequence += next.next_sequence;
    program_of_binary.insert(next.program_of_binary.begin(), next.program_of_binary.end());
    builds.add(next.builds);
    for (LoggedLaunch launch : next.launches) {
        if (launch_count + launch.number < limits::logged_launches) {
            launch.number += static_cast<std::uint32_t>(launch_count);
            launches.push_back(std::move(launch));
        }
    }
    launch_count += next.launch_count;
    history = both_histories(history, next.history);
    for (const auto& [device, more] : next.busy) {
        Busy& mine = busy[device];
        mine = {mine.ns + more.ns, mine.placed + more.placed, mine.may_overlap || more.may_overlap,
                mine.overlaps_unknown || more.overlaps_unknown,
                mine.most && more.most ? std::optional{*mine.most + *more.most} : std::nullopt};
    }
    for (const auto& [device, more] : next.events) {
        events[device].add(more);
    }
    for (std::size_t i = 0; i < function_count; ++i) {
        const ledger::Call& more = next.calls[i];
        calls[i] = {calls[i].count + more.count, calls[i].ns + more.ns, calls[i].partial || more.partial};
    }
    std::transform(phases.begin(), phases.end(), next.phases.begin(), phases.begin(), std::plus<>{});
    const std::uint64_t rejected = rejections.count + next.rejections.count;
    rejections = rejections.count != 0 ? rejections : next.rejections;
    rejections.count = rejected;
    unknown_commands.add(next.unknown_commands);
    several_processes = several_processes || next.several_processes;
    shares_process = shares_process || next.shares_process;
    lost += next.lost;
    blind_spots |= next.blind_spots;
    has_opencv = has_opencv || next.has_opencv;
    unseen_work.insert(next.unseen_work.begin(), next.unseen_work.end());
}

Activity sum_of_processes(const std::vector<const Activity*>& processes) {
    Activity sum;
    sum.several_processes = true;
    for (const Activity* process : processes) {
        sum.program_of_binary.insert(process->program_of_binary.begin(), process->program_of_binary.end());
    }
    for (const Activity* process : processes) {
        // One process may have built from source what another loaded from its cache.
        Activity added = *process;
        added.groups.clear();
        for (const auto& [key, group] : process->groups) {
            auto renamed = key;
            const auto source = sum.program_of_binary.find(key.first.program);
            renamed.first.program = source != sum.program_of_binary.end() ? source->second : key.first.program;
            const bool is_taken = process->groups.count(renamed) != 0 || added.groups.count(renamed) != 0;
            added.groups.emplace(is_taken ? key : renamed, group);
        }
        added.launches.clear(); // The launches of different processes have no common order.
        for (auto& [device, busy] : sum.busy) {
            busy.overlaps_unknown = busy.overlaps_unknown || added.busy.count(device) != 0;
        }
        sum.append(added);
        const ledger::Memory& more = added.memory;
        sum.memory = {sum.memory.allocations + more.allocations, sum.memory.allocated + more.allocated,
                      sum.memory.live + more.live, sum.memory.peak + more.peak, sum.memory.unsized + more.unsized};
    }
    return sum;
}

} // namespace clgauge::detail
