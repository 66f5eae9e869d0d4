// Models a process's calls as they would run unmeasured. A rule changes the model, and a replay gives the saving.
#pragma once

#include "device/calibration.hpp"
#include "device/rates.hpp"
#include "record/steps.hpp"

namespace clgauge::detail {

struct DeviceCosts {
    Calibration launches;
    TransferCosts transfers;

    const DirectionCosts& of(const Step& transfer) const {
        return transfer.kind == StepKind::write ? transfers.write : transfers.read;
    }
    /// Returns the ns that the host spends on a read or a write, however few its bytes are.
    double fixed_cost_of(const Step& transfer) const {
        return transfer.blocks ? of(transfer).blocking : of(transfer).queued;
    }
    double pageable_time_of(const Step& transfer) const {
        return static_cast<double>(transfer.bytes) * 1e9 / of(transfer).pageable_rate;
    }
    bool is_small(const Step& transfer) const { return pageable_time_of(transfer) < of(transfer).blocking; }
    /// Returns the ns of the device's time that an empty kernel takes.
    double empty_run() const { return std::max(launches.empty_event - launches.lengthening, 0.0); }
};

/// Holds the steady times between which a loop's commands ran.
struct LoopSpan {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t repeats = 0;
    std::uint64_t commands = 0; ///< One repeat has so many.

    /// Nothing shows which of the calls before the first command are the loop's, so a model's loop lacks one repeat.
    double steady_repeats() const { return static_cast<double>(repeats - 1); }
};

/// Stands for one step. Its times are in ns, and pass in the order of its members.
struct Move {
    static constexpr std::uint32_t nothing = UINT32_MAX;

    const Step* step = nullptr;
    double weight = 1; ///< It stands for this many steps.
    bool is_in_loop = false;
    bool is_removed = false;
    bool overlaps = false; ///< It ran beside a command of another queue.

    double gap = 0;                 ///< The program's own code runs for this long before the call.
    std::uint32_t awaits = nothing; ///< The call then waits for the command at this index to end.
    double waking = 0;              ///< It learns of that end this much later.
    double call = 0;
    double excess = 0; ///< The call took this much longer than such calls do, as on the first use of a buffer.
    double delay = 0;  ///< The same goes for the time until its command started.
    double run = 0;    ///< It is 0 for a transfer that the call itself carries out.

    bool is(StepKind kind) const { return !is_removed && step->kind == kind; }
    bool is_command() const { return !is_removed && step->is_command(); }
    bool is_transfer() const { return is(StepKind::write) || is(StepKind::read); }
    /// Takes the call out, and leaves the program's code before it.
    void remove() { *this = {step, weight, is_in_loop, true, overlaps, gap}; }
};

using Model = std::vector<Move>;

/// The model points into `steps`. Without `costs`, it still holds what timing added.
Model model_of(const Steps& steps, const std::optional<DeviceCosts>& costs, const std::optional<LoopSpan>& loop);

/// Holds ns, or a count.
struct RunAndLoop {
    double run = 0;
    double loop = 0; ///< This is the part of `run` that lies inside the loop.

    void add(const Move& move, double amount) {
        run += move.weight * amount;
        loop += move.is_in_loop ? move.weight * amount : 0;
    }
    friend RunAndLoop operator-(const RunAndLoop& a, const RunAndLoop& b) { return {a.run - b.run, a.loop - b.loop}; }
};

/// Returns how long the moves take. Time that the host saves counts only where the device would have waited for it.
RunAndLoop replayed_time(const Model& model);

} // namespace clgauge::detail
