// Finds objects that are made again and again: buffers, programs, contexts and queues.
#include "diagnose/advice/rules.hpp"

#include <deque>
#include <fmt/format.h>
#include <set>
#include <utility>

namespace clgauge::detail {
namespace {

/// Drivers put off much of the making of an object until its first use.
void spare_first_use(Model& model, std::size_t made) {
    constexpr std::size_t most_commands = 4;
    std::size_t commands = 0;
    for (std::size_t i = made + 1; i < std::min(model.size(), made + 64) && commands < most_commands; ++i) {
        if (model[i].is_command()) {
            model[i].excess = model[i].delay = 0;
            ++commands;
        }
    }
}

Waste mend_made_again(Model& model, StepKind create, StepKind release) {
    constexpr std::size_t most_releases = 64;
    Waste waste;
    std::set<std::uint64_t> made;
    std::deque<Move*> releases;
    for (std::size_t i = 0; i < model.size(); ++i) {
        Move& move = model[i];
        if (move.is(release)) {
            releases.push_front(&move);
            releases.resize(std::min(releases.size(), most_releases));
        } else if (move.is(create) && move.step->object != 0 && !made.insert(move.step->object).second &&
                   !releases.empty()) {
            // Only an object's last release costs anything, so that is the slowest.
            const auto slowest =
                std::max_element(releases.begin(), releases.end(), [](Move* a, Move* b) { return a->call < b->call; });
            (*slowest)->remove();
            releases.erase(slowest);
            waste.add(move);
            move.remove();
            spare_first_use(model, i);
        }
    }
    return waste;
}

/// Builds are alike if those bits of their identities are.
Waste mend_builds(Model& model, std::uint64_t bits) {
    Waste waste;
    std::set<std::uint64_t> built;
    Move* creation = nullptr;
    bool is_of_repeat = false;
    for (std::size_t i = 0; i < model.size(); ++i) {
        Move& move = model[i];
        if (move.is(StepKind::create_context)) {
            built.clear(); // The new one may have the handle of an old one.
        } else if (move.is(StepKind::create_program)) {
            creation = &move;
            is_of_repeat = false;
        } else if (move.is(StepKind::build)) {
            is_of_repeat = move.step->object != 0 && !built.insert(move.step->object & bits).second;
            if (Move* const created = std::exchange(creation, nullptr); is_of_repeat) {
                waste.add(move);
                waste.servable += move.step->has(call_mark::is_of_source) ? move.weight : 0;
                move.remove();
                if (created != nullptr) {
                    created->remove();
                }
                spare_first_use(model, i);
            }
        } else if (move.is(StepKind::use_program) && is_of_repeat) {
            move.remove();
        }
    }
    return waste;
}

} // namespace

Waste mend_buffer_churn(Model& model, const ProcessRuns& runs) {
    Waste waste;
    std::set<std::uint64_t> sizes;
    std::map<std::uint64_t, StackId> maker_of;
    std::map<StackId, std::vector<std::size_t>> releases; // Each of these has left an object that could be used again.
    for (std::size_t i = 0; i < model.size(); ++i) {
        Move& move = model[i];
        const Step& step = *move.step;
        if (const auto made = move.is(StepKind::release) ? maker_of.find(step.object) : maker_of.end();
            made != maker_of.end()) {
            releases[made->second].push_back(i);
            maker_of.erase(made);
        }
        if (!move.is(StepKind::allocate) || step.object == 0 || step.has(call_mark::shares_host_memory)) {
            continue;
        }
        maker_of[step.object] = step.origin.stack;
        if (std::vector<std::size_t>& spare = releases[step.origin.stack]; !spare.empty()) {
            waste.servable += sizes.count(step.bytes) != 0 ? move.weight : 0;
            model[spare.back()].remove();
            spare.pop_back();
            waste.add(move);
            if (!step.has(call_mark::copies_host_memory)) {
                move.remove();
            } else if (runs.costs) {
                const DirectionCosts& write = runs.costs->transfers.write;
                move.call = write.blocking + static_cast<double>(step.bytes) * 1e9 / write.pageable_rate;
            }
            spare_first_use(model, i);
        }
        sizes.insert(step.bytes);
    }
    waste.message = fmt::format(
        "{} ({} on average). Make each once and use it again, with a write where it needs new bytes, or keep a pool.",
        waste.how_often(runs, "buffer or image is made and freed", "buffers or images are made and freed"),
        waste.size_text());
    if (waste.is_in_opencv(runs)) {
        waste.message += " OpenCV has a pool, which OPENCV_OPENCL_BUFFERPOOL_LIMIT=1024MB switches on.";
    } else if (std::any_of(waste.stacks.begin(), waste.stacks.end(),
                           [&](const auto& each) { return runs.steps->places.at(each.first).is_in_pyopencl; })) {
        waste.message += " pyopencl has one in pyopencl.tools.MemoryPool.";
    }
    return waste;
}

Waste mend_repeated_builds(Model& model, const ProcessRuns& runs) {
    Waste waste = mend_builds(model, UINT64_MAX);
    waste.message = waste.how_often(runs, "program is built again", "programs are built again") +
                    ", from the same code and options. Build each once, and keep it and its kernels.";
    return waste;
}

Waste mend_repeated_set_up(Model& model, const ProcessRuns& runs) {
    Waste contexts = mend_made_again(model, StepKind::create_context, StepKind::release_context);
    Waste queues = mend_made_again(model, StepKind::create_queue, StepKind::release_queue);
    if (contexts.stacks.empty()) {
        queues.message = queues.how_often(runs, "queue is made again", "queues are made again") +
                         ", after a like one was released. Make each once, and keep it.";
        return queues;
    }
    // The builds can go only with the contexts, and a program's release may be what ends its context.
    const Waste builds = mend_builds(model, ~context_bits_of_build);
    for (const Waste* const part : {&std::as_const(queues), &builds}) {
        for (const auto& [stack, count] : part->stacks) {
            contexts.stacks[stack] += count;
        }
    }
    contexts.message = contexts.how_often(runs, "context is made again", "contexts are made again") +
                       ", after a like one was released. Make it once, and keep it with its queues" +
                       (builds.stacks.empty() ? "." : " and its programs, which are now built again too.");
    return contexts;
}

} // namespace clgauge::detail
