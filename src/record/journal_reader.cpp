// Decodes a journal's slots into events, on the host's clock.
#include "record/journal_reader.hpp"

#include <clgauge/detail/region_link.hpp>

#include <cstring>

namespace clgauge::detail {
namespace {

using journal::Kind;

constexpr std::size_t max_runs = 1 << 16;
constexpr std::size_t max_threads = 1 << 14;

std::optional<std::uint64_t> known(std::uint64_t frame) {
    return frame != no_frame ? std::optional{frame} : std::nullopt;
}

std::optional<std::uint64_t> known_operand(std::uint64_t operand) {
    return operand != journal::Operands::none ? std::optional{operand} : std::nullopt;
}

CallEvent decoded_call(const journal::Event& event, const journal::Operands& operands) {
    return {event.name < function_count ? std::optional{static_cast<Function>(event.name)} : std::nullopt,
            (event.flags & journal::flag::builds) != 0   ? Phase::building
            : (event.flags & journal::flag::blocks) != 0 ? Phase::waiting
                                                         : Phase::other_calls,
            event.thread,
            event.from,
            std::max(event.from, event.to),
            operands.queue != journal::Operands::no_queue ? std::optional<std::uint64_t>{operands.queue} : std::nullopt,
            known_operand(operands.object),
            known_operand(operands.bytes),
            operands.origin};
}

void send(const CommandEvent& event, const JournalReader::Sinks& sinks) {
    for (Sink* sink : sinks) {
        sink->command(event);
    }
}

} // namespace

std::string JournalReader::text_of(journal::Text text) const {
    const bool fits = std::uint64_t{text.offset} + text.size <= block_.text.size();
    return fits ? std::string{block_.text.data() + text.offset, text.size} : "";
}

const RegionName& JournalReader::region(std::uint16_t id) {
    if (id >= regions_.size() || regions_[id] == nullptr) {
        regions_.resize(std::max<std::size_t>(regions_.size(), id + 1U));
        regions_[id] = std::make_unique<RegionName>(RegionName{id, text_of(block_.regions[id])});
    }
    return *regions_[id];
}

const JournalReader::Label& JournalReader::label(std::uint16_t id) {
    if (id >= labels_.size() || labels_[id] == nullptr) {
        labels_.resize(std::max<std::size_t>(labels_.size(), id + 1U));
        journal::Label stored = block_.labels[id];
        stored.shape.dimensions = std::min<std::uint64_t>(stored.shape.dimensions, 3);
        const std::size_t kind = index_of(stored.kind) % command_kind_names.size();
        const std::string name = id == 0     ? "[other commands]"
                                 : kind == 0 ? text_of(stored.name)
                                             : std::string{"["} + command_kind_names[kind] + "]";
        const CommandLabel shown{id,
                                 name,
                                 static_cast<CommandKind>(kind),
                                 stored.has_region ? &region(stored.region) : nullptr,
                                 stored.shape,
                                 text_of(stored.device),
                                 stored.queue,
                                 stored.in_order};
        labels_[id] = std::make_unique<Label>(
            Label{shown, &clocks_[{shown.device, stored.device_ordinal}], &queue_ends_[shown.queue]});
    }
    return *labels_[id];
}

void JournalReader::take_command(const journal::Event& event, const journal::Stamps& stamps,
                                 const journal::Operands& operands, const Sinks& sinks) {
    const Label& about = label(event.name);
    const bool is_input = (event.flags & journal::flag::is_input) != 0;
    CommandEvent command{
        &about.shown, event.thread, is_input ? std::nullopt : known(event.frame), !is_input, event.from, event.to, {}};
    command.blocks = (event.flags & journal::flag::blocks) != 0;
    command.bytes = known_operand(operands.bytes);
    command.origin = operands.origin;
    command.source = static_cast<StackId>(known_operand(operands.object).value_or(0));
    if (stamps.start != 0 && stamps.start <= stamps.end && event.name != 0) {
        const bool is_of_batch = (event.flags & journal::flag::leads_batch) != 0;
        Execution& run =
            (is_of_batch ? command.batch : command.execution).emplace(about.clock->place(event.from, event.to, stamps));
        // The offset has moved a little since the command before, which must not make the two overlap.
        if (const std::uint64_t overlap = *about.queue_end - std::min(*about.queue_end, run.start);
            about.shown.in_order && overlap <= 2 * run.error + 100) {
            run.start += overlap;
            run.end = std::max(run.start, std::min(run.end + overlap, std::max(run.end, stamps.seen)));
        }
        *about.queue_end = run.end;
    }
    const auto joined = is_input ? frame_of_run_.find(event.frame) : frame_of_run_.end();
    if (is_input && joined == frame_of_run_.end()) {
        inputs_.emplace(event.frame, command);
        release_inputs(sinks, 4096);
        return;
    }
    command.frame = is_input ? joined->second : command.frame;
    send(command, sinks);
}

void JournalReader::release_inputs(const Sinks& sinks, std::size_t kept) {
    for (; inputs_.size() > kept; inputs_.erase(inputs_.begin())) {
        send(inputs_.begin()->second, sinks);
    }
}

void JournalReader::take(const journal::Event& event, const journal::Stamps& stamps, const journal::Operands& operands,
                         const Sinks& sinks) {
    if (event.kind == Kind::region || event.kind == Kind::clipped) {
        const RegionEvent ended{&region(event.name),
                                event.thread,
                                known(event.frame),
                                (event.flags & journal::flag::leads_frame) != 0,
                                (event.flags & journal::flag::ends_anywhere) != 0,
                                event.from,
                                std::max(event.from, event.to)};
        for (Sink* sink : sinks) {
            event.kind == Kind::region ? sink->region(ended) : sink->clipped_region(ended);
        }
    } else if (event.kind == Kind::command) {
        take_command(event, stamps, operands, sinks);
    } else if (event.kind == Kind::call) {
        const CallEvent call = decoded_call(event, operands);
        for (Sink* sink : sinks) {
            sink->call(call);
        }
    } else if (event.kind == Kind::enqueued) {
        for (Sink* sink : sinks) {
            sink->enqueued(event.frame);
        }
    } else if (event.kind == Kind::passed) {
        for (Sink* sink : sinks) {
            sink->passed_end(event.thread);
        }
    } else if (event.kind == Kind::inputs) {
        frame_of_run_[event.from] = known(event.frame);
        for (auto [input, last] = inputs_.equal_range(event.from); input != last; input = inputs_.erase(input)) {
            input->second.frame = known(event.frame);
            send(input->second, sinks);
        }
        if (frame_of_run_.size() > max_runs) {
            frame_of_run_.erase(frame_of_run_.begin());
        }
    } else if (event.kind == Kind::thread) {
        std::array<char, 17> name{};
        std::memcpy(name.data(), &event.from, 8);
        std::memcpy(name.data() + 8, &event.to, 8);
        if (threads_.size() < max_threads) {
            threads_[event.thread] = name.data();
        }
        for (Sink* sink : sinks) {
            sink->thread_named(event.thread, name.data());
        }
    }
}

std::size_t JournalReader::drain(const Sinks& sinks) {
    struct Backlog {
        std::size_t ring;
        std::uint64_t read;
        std::uint64_t written;
    };
    std::vector<Backlog> backlogs;
    std::size_t most = 0;
    for (std::size_t ring = 0; ring < std::min<std::size_t>(block_.rings_used, journal::ring_count); ++ring) {
        const std::uint64_t read = block_.cursors[ring].read.load(std::memory_order_relaxed);
        const std::uint64_t written = block_.cursors[ring].written.load(std::memory_order_acquire);
        if (written != read && written - read <= journal::ring_size && written > read) {
            backlogs.push_back({ring, read, written});
            most = std::max<std::size_t>(most, written - read);
        }
    }
    // Taking an equal share of each ring in turn makes the stages of a frame arrive close together.
    for (std::size_t turns = (most + 1023) / 1024; turns > 0; --turns) {
        for (auto& [ring, read, written] : backlogs) {
            const auto& slots = block_.rings[ring];
            // NOLINTNEXTLINE(bugprone-infinite-loop): it does not see that a binding changes
            for (const std::uint64_t until = read + (written - std::min(written, read)) / turns; read < until;) {
                const journal::Event event = slots[read++ % journal::ring_size].event;
                const journal::Stamps stamps =
                    event.kind == Kind::command ? slots[read++ % journal::ring_size].stamps : journal::Stamps{};
                const bool has_operands = (event.flags & journal::flag::has_operands) != 0;
                take(event, stamps, has_operands ? slots[read++ % journal::ring_size].operands : journal::Operands{},
                     sinks);
            }
            block_.cursors[ring].read.store(read, std::memory_order_release);
        }
    }
    const std::uint64_t dropped = block_.dropped;
    const std::uint64_t stalled = block_.stalled_ns;
    for (std::size_t i = 0; i < sinks.size() && (dropped != dropped_ || stalled != stalled_ns_); ++i) {
        sinks[i]->overflowed(dropped - dropped_, stalled - stalled_ns_);
    }
    dropped_ = dropped;
    stalled_ns_ = stalled;
    return most;
}

} // namespace clgauge::detail
