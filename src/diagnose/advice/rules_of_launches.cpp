// Finds waits that nothing needs, and kernels that are too short, too narrow or short of registers.
#include "diagnose/advice/rules.hpp"
#include "instruments/opencl_timer/command_keys.hpp"
#include "results/grid_fill.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>
#include <functional>
#include <set>

namespace clgauge::detail {
namespace {

/// Returns the waits after which the host may use what a command has brought, or memory that a command was using.
std::vector<bool> waits_for_data(const Model& model, const Steps& steps) {
    constexpr int doubtful_waits = 4; // Which event a wait was for is not known, so the next few are left alone.
    std::vector<bool> found(model.size());
    std::map<std::uint32_t, int> pending; // It has the queues whose transfers may be running.
    for (std::size_t i = 0; i < model.size(); ++i) {
        const Move& move = model[i];
        const Step& step = *move.step;
        if (move.is(StepKind::wait)) {
            found[i] = !pending.empty();
            for (auto each = pending.begin(); each != pending.end();) {
                const bool has_ended = step.queue == Step::any_queue ? --each->second == 0 : step.queue == each->first;
                each = has_ended ? pending.erase(each) : std::next(each);
            }
        } else if (move.is_transfer() || move.is(StepKind::map) || move.is(StepKind::migrate)) {
            if (!step.blocks) {
                pending[step.queue] = doubtful_waits;
            } else if (step.kind != StepKind::write && steps.is_in_order.at(step.queue)) {
                pending.erase(step.queue);
            }
        }
    }
    return found;
}

/// Says how a kernel could be faster, by giving the share of its time that would be left at best.
struct KernelFlaw {
    double share_left = 1;
    std::string message;
};
using FindFlaw = std::function<std::optional<KernelFlaw>(const Steps::Launch&, const KernelResources&)>;

Waste mend_worst_kernel(Model& model, const ProcessRuns& runs, const FindFlaw& find_flaw) {
    std::map<std::uint16_t, KernelFlaw> flaws;
    for (const auto& [label, launch] : runs.steps->launches) {
        const auto resources = runs.kernels.find({launch.kernel, launch.shape});
        if (const auto flaw =
                resources != runs.kernels.end() && runs.costs ? find_flaw(launch, resources->second) : std::nullopt) {
            flaws[label] = *flaw;
        }
    }
    // A short kernel's time is latency, and one that runs beside another leaves no unit idle.
    const auto gain_of = [&](const Move& move) {
        const auto flaw = move.is(StepKind::launch) && !move.overlaps ? flaws.find(move.step->label) : flaws.end();
        return flaw != flaws.end() && runs.costs
                   ? std::max(move.run - 4 * runs.costs->launches.empty_event, 0.0) * (1 - flaw->second.share_left)
                   : 0;
    };
    std::map<std::uint16_t, double> gains;
    for (const Move& move : model) {
        gains[move.step->label] += move.weight * gain_of(move);
    }
    Waste waste;
    const auto worst =
        std::max_element(gains.begin(), gains.end(), [](auto& a, auto& b) { return a.second < b.second; });
    if (worst == gains.end() || worst->second == 0) {
        return waste;
    }
    const std::string& name = runs.steps->launches.at(worst->first).kernel;
    double ns = 0;
    for (Move& move : model) {
        if (const double gain = gain_of(move); gain > 0 && runs.steps->launches.at(move.step->label).kernel == name) {
            waste.add(move);
            ns += move.weight * move.run;
            move.run -= gain;
        }
    }
    waste.message = fmt::format("'{}' runs {}, for {} a launch. {}", name, waste.how_often(runs, "time", "times"),
                                amount_text(ns / waste.count.run), flaws.at(worst->first).message);
    return waste;
}

} // namespace

bool has_threads_side_by_side(const Model& model) {
    constexpr int most_handovers = 8;
    int handovers = 0;
    const Step* previous = nullptr;
    for (const Move& move : model) {
        if (const Step& step = *move.step; step.is_command()) {
            handovers +=
                previous != nullptr && previous->thread != step.thread && previous->queue != step.queue ? 1 : 0;
            previous = &step;
        }
    }
    return handovers > most_handovers;
}

Waste mend_needless_waits(Model& model, const ProcessRuns& runs) {
    constexpr double longest_gap = 100'000; // Longer code may well depend on the wait, in a way that no call shows.
    Waste waste;
    if (!runs.costs || runs.steps->shares_memory || has_threads_side_by_side(model)) {
        return waste;
    }
    const std::vector<bool> brings_data = waits_for_data(model, *runs.steps);
    // The model is read backwards. These describe what follows.
    const Step* next_command = nullptr; // It is null if a wait that stays comes first.
    std::set<std::uint32_t> guarded;    // Each of these queues is waited for before another one gets a command.
    for (const auto& [queue, is_in_order] : runs.steps->is_in_order) {
        guarded.insert(queue);
    }
    bool reads_stamps = false;
    double gap = 0;
    for (std::size_t i = model.size(); i-- > 0;) {
        Move& move = model[i];
        const Step& step = *move.step;
        if (move.is(StepKind::wait)) {
            const Step* const awaited = move.awaits != Move::nothing ? model[move.awaits].step : nullptr;
            const bool only_enqueues = next_command != nullptr && next_command->thread == step.thread &&
                                       !reads_stamps && gap < longest_gap &&
                                       !(next_command->blocks && next_command->kind != StepKind::write);
            if (only_enqueues && !brings_data[i] && !runs.place_of(step).is_in_opencv && awaited != nullptr &&
                awaited->end != 0 && guarded.count(awaited->queue) != 0 && awaited->queue == next_command->queue &&
                runs.steps->is_in_order.at(awaited->queue)) {
                waste.add(move);
                move.remove();
            } else {
                next_command = nullptr;
                guarded.insert(awaited != nullptr ? awaited->queue : step.queue);
            }
        } else if (move.is_command()) {
            const bool is_guarded = guarded.count(step.queue) != 0 || (step.blocks && step.kind != StepKind::write);
            guarded = is_guarded ? std::set{step.queue} : std::set<std::uint32_t>{};
            next_command = &step;
            reads_stamps = false;
            gap = 0;
        }
        reads_stamps = reads_stamps || step.has(call_mark::follows_stamp_query);
        gap += move.gap;
    }
    waste.message = waste.how_often(runs, "wait is needless", "waits are needless") +
                    ": the host only enqueues more after each, on a queue that keeps the order by itself. Wait only "
                    "where the host needs a result.";
    return waste;
}

Waste mend_short_launches(Model& model, const ProcessRuns& runs) {
    Waste waste;
    if (!runs.costs) {
        return waste;
    }
    const DeviceCosts& costs = *runs.costs;
    double work = 0;
    const Step* previous = nullptr;
    std::set<std::string_view> fused;
    std::set<std::uint16_t> launched;
    for (Move& move : model) {
        if (!move.is_command() && !move.is(StepKind::wait)) {
            continue;
        }
        const double own_work = std::max(move.run - costs.empty_run(), 0.0);
        const bool is_first = move.is(StepKind::launch) && launched.insert(move.step->label).second;
        if (!move.is(StepKind::launch) || move.step->end == 0 || own_work >= costs.launches.launch) {
            previous = nullptr;
            continue;
        }
        // Launches of one kernel can become one. Unlike kernels can be fused, but a new round of them needs a new
        // launch.
        const std::string& name = runs.steps->launches.at(move.step->label).kernel;
        if (previous != nullptr && previous->queue == move.step->queue && previous->thread == move.step->thread &&
            (runs.steps->launches.at(previous->label).kernel == name || fused.count(name) == 0)) {
            waste.add(move);
            work += move.weight * own_work;
            drop_short_gap(move, costs.launches.launch);
            move.call = 0;
            if (!is_first) { // What a kernel's first launch costs extra, such as compiling it, stays.
                move.excess = move.delay = 0;
            }
            move.run = own_work;
        } else {
            fused.clear();
        }
        fused.insert(name);
        previous = move.step;
    }
    waste.message =
        fmt::format("{}: each follows another, and does only {} of work, which is less than a launch costs. Give one "
                    "launch the work of many, or fuse the kernels, unless each needs all the results of the last.",
                    waste.how_often(runs, "launch is too short", "launches are too short"),
                    amount_text(std::round(work / std::max(waste.count.run, 1.0))));
    return waste;
}

Waste mend_small_grid(Model& model, const ProcessRuns& runs) {
    return mend_worst_kernel(
        model, runs, [&](const Steps::Launch& launch, const KernelResources& resources) -> std::optional<KernelFlaw> {
            const std::optional<GridFill> fill = grid_fill(shape_text(launch.shape), resources);
            // An FPGA's kernels are meant to be single items, and a CPU's driver joins the items of a group by itself.
            if (!fill || (runs.device_type != "GPU" && runs.device_type != "CPU")) {
                return std::nullopt;
            }
            if (const double share = fill->units_share.value_or(1); share <= 0.5) {
                return KernelFlaw{
                    share,
                    fmt::format(
                        "With {} it can use only {:.0f} of the device's {} compute units. Split its work over more {}.",
                        fill->groups ? counted(static_cast<std::uint64_t>(*fill->groups), "work-group")
                                     : counted(static_cast<std::uint64_t>(fill->work_items), "work-item"),
                        share * static_cast<double>(resources.compute_units.value_or(0)),
                        resources.compute_units.value_or(0), fill->groups ? "work-groups" : "work-items")};
            }
            if (const double share = fill->lanes_share.value_or(1); share <= 0.65 && runs.device_type == "GPU") {
                return KernelFlaw{
                    share,
                    fmt::format("Its local size of {:.0f} leaves {} of the lanes idle. Make it a multiple of {}.",
                                fill->group_size.value_or(0), percent_text(1 - share),
                                resources.work_group_multiple.value_or(0))};
            }
            return std::nullopt;
        });
}

Waste mend_register_spill(Model& model, const ProcessRuns& runs) {
    return mend_worst_kernel(
        model, runs, [](const Steps::Launch&, const KernelResources& resources) -> std::optional<KernelFlaw> {
            const auto size = [](std::optional<std::uint64_t> bytes) {
                return amount_text(static_cast<double>(bytes.value_or(0)), "B");
            };
            if (resources.spilled_bytes >= 32U) {
                return KernelFlaw{
                    0.5, fmt::format("It {}spills {} to memory. Keep fewer values alive at once, unroll less, or lift "
                                     "a limit on its registers.",
                                     resources.registers
                                         ? fmt::format("has {} and ", counted(*resources.registers, "register"))
                                         : "",
                                     size(resources.spilled_bytes))};
            }
            // Only a driver that counts spills is known to mean memory by this figure.
            if (resources.spilled_bytes && resources.private_bytes >= 128U) {
                return KernelFlaw{
                    0.5,
                    fmt::format(
                        "Each work-item keeps {} in memory and not in registers, as an array does whose index is not "
                        "a constant. Unroll the loops over it, or make it smaller.",
                        size(resources.private_bytes))};
            }
            return std::nullopt;
        });
}

} // namespace clgauge::detail
