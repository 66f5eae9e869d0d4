// Gives each thread a ring, labels its commands, and assigns them to frames.
#include "record/journal.hpp"

#include "os/steady_time.hpp"
#include "os/this_process.hpp"

#include <cstring>
#include <unistd.h>

namespace clgauge::detail {

using journal::Event;
using journal::Kind;

struct Journal::Writer {
    struct Recent {
        std::uint64_t queue = 0;
        TallyKey key;
        std::uint16_t label = 0;
    };

    [[gnu::tls_model("initial-exec")]] static inline thread_local Writer* own = nullptr;

    Journal* journal = nullptr;
    std::uint32_t thread = 0;
    std::optional<std::uint32_t> ring = {};
    std::uint64_t written = 0;
    std::uint64_t room_until = 0;
    bool has_given_up = false;

    std::uint64_t marked_frame = no_frame;
    std::uint32_t marker_launches = 0; ///< This counts the marker's launches in `marked_frame`.
    bool may_be_out_of_step = false;   ///< Measuring may have begun in the middle of that frame.
    std::uint64_t run = 0;             ///< This numbers the run of inputs that wait for their frame, or is 0.
    bool maps_for_input = false;
    std::array<Recent, 32> recent{};
    /// Finished entries are reused, since they come back in batches, which malloc is slow at.
    std::vector<std::unique_ptr<JournalEntry>> spare_entries = {};
};

std::size_t Journal::block_size() {
    constexpr std::size_t min_rings = 8;
    return journal::size_without_rings +
           affordable_size(sizeof(journal::Block::rings), min_rings * sizeof(journal::Ring));
}

Journal::Journal(Mapping block, void (*make_room)()) : mapping_(std::move(block)), make_room_(make_room) {
    this->block().layout = journal::Block::current;
    // A thread_local's destructor would run too early: before the exit handlers that still write.
    pthread_key_create(&thread_end_, [](void* value) {
        const std::unique_ptr<Writer> ended{static_cast<Writer*>(value)};
        if (std::exchange(Writer::own, nullptr) == ended.get() && ended->ring) {
            const std::lock_guard guard{ended->journal->mutex_};
            ended->journal->free_rings_.push_back(*ended->ring);
        }
    });
}

[[gnu::always_inline]] inline Journal::Writer& Journal::writer() {
    return Writer::own != nullptr && Writer::own->journal == this ? *Writer::own : new_writer();
}

[[gnu::always_inline]] inline void Journal::write(Writer& writer, const Event& event, const journal::Stamps* stamps,
                                                  const journal::Operands& operands) {
    if (writer.written + journal::most_slots_an_event > writer.room_until && !wait_for_room(writer)) {
        block().dropped.fetch_add(1, std::memory_order_relaxed);
        return;
    }
    auto& ring = block().rings[*writer.ring];
    ring[writer.written++ % journal::ring_size].event = event;
    if (stamps != nullptr) {
        ring[writer.written++ % journal::ring_size].stamps = *stamps;
    }
    if ((event.flags & journal::flag::has_operands) != 0) {
        ring[writer.written++ % journal::ring_size].operands = operands;
    }
    block().cursors[*writer.ring].written.store(writer.written, std::memory_order_release);
    __builtin_prefetch(&ring[(writer.written + 16) % journal::ring_size], 1);
}

[[gnu::noinline]] Journal::Writer& Journal::new_writer() {
    Writer& writer = *(Writer::own = new Writer{this, static_cast<std::uint32_t>(own_thread_id())});
    pthread_setspecific(thread_end_, &writer);
    {
        const std::lock_guard guard{mutex_};
        if (!free_rings_.empty()) {
            writer.ring = free_rings_.back();
            free_rings_.pop_back();
        } else if (block().rings_used < journal::rings_in(mapping_.size())) {
            writer.ring = block().rings_used++;
        }
    }
    writer.written = writer.ring ? block().cursors[*writer.ring].written.load() : 0;
    std::array<char, 16> name{};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    Event named{Kind::thread, 0, 0, writer.thread};
    std::memcpy(&named.from, name.data(), 8);
    std::memcpy(&named.to, name.data() + 8, 8);
    write(writer, named);
    return writer;
}

/// A lost event spoils its frame, so a short wait is the lesser harm. A reader that has stopped is waited for once.
[[gnu::noinline]] bool Journal::wait_for_room(Writer& writer) {
    constexpr std::uint64_t timeout_ns = 250'000'000;
    const auto has_room = [&] {
        writer.room_until = block().cursors[*writer.ring].read.load(std::memory_order_acquire) + journal::ring_size;
        return writer.written + journal::most_slots_an_event <= writer.room_until;
    };
    if (!writer.ring) {
        return false;
    }
    if (!has_room() && !writer.has_given_up) {
        const int error = errno;
        const std::uint64_t start = steady_ns();
        while (!has_room() && steady_ns() < start + timeout_ns) {
            make_room_ != nullptr ? make_room_() : std::this_thread::sleep_for(std::chrono::microseconds{50});
        }
        block().stalled_ns += steady_ns() - start;
        errno = error;
    }
    writer.has_given_up = !has_room();
    return !writer.has_given_up;
}

journal::Text Journal::store(std::string_view text) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::size_t>({text.size(), 1024, block().text.size() - text_used_}));
    text.copy(block().text.data() + text_used_, size);
    return {std::exchange(text_used_, text_used_ + size), size};
}

[[gnu::noinline]] void Journal::publish(const RegionPath& path) {
    const std::lock_guard guard{mutex_};
    if (block().regions[path.id].load().offset == 0) {
        block().regions[path.id] = store(path.id != 0 ? std::string_view{path.text} : other_regions);
    }
}

[[gnu::flatten]] void Journal::region(const RegionLink& link, const RegionPath& path, std::uint64_t end) {
    if (block().regions[path.id].load(std::memory_order_acquire).offset == 0) {
        publish(path);
    }
    const std::uint64_t around = frame_of(link.outer);
    const std::uint64_t frame = link.frame != no_frame ? link.frame : around;
    const auto flags =
        static_cast<std::uint8_t>((frame != around ? journal::flag::leads_frame : 0) |
                                  ((link.flags & region_flag::ends_anywhere) != 0 ? journal::flag::ends_anywhere : 0));
    Writer& own = writer();
    write(own, {Kind::region, flags, path.id, own.thread, frame, link.begin, end});
}

void Journal::clipped_region(const RegionLink& link, const RegionPath& path, std::uint64_t from, std::uint64_t to) {
    publish(path);
    const auto flags =
        static_cast<std::uint8_t>((link.flags & region_flag::ends_anywhere) != 0 ? journal::flag::ends_anywhere : 0);
    Writer& own = writer();
    write(own, {Kind::clipped, flags, path.id, own.thread, no_frame, from, to});
}

void Journal::passed_end() {
    Writer& own = writer();
    write(own, {Kind::passed, 0, 0, own.thread});
}

void Journal::call(std::optional<Function> function, Phase phase, std::uint64_t from, std::uint64_t to,
                   const journal::Operands& operands) {
    const auto flags = static_cast<std::uint8_t>((phase == Phase::waiting ? journal::flag::blocks : 0) |
                                                 (phase == Phase::building ? journal::flag::builds : 0) |
                                                 (operands.empty() ? 0 : journal::flag::has_operands));
    const auto name = static_cast<std::uint16_t>(function ? index_of(*function) : function_count);
    Writer& own = writer();
    write(own, {Kind::call, flags, name, own.thread, no_frame, from, to}, nullptr, operands);
}

std::uint16_t Journal::label_for(const TallyKey& key, const Origin& origin) {
    if (origin.region != nullptr) {
        publish(*origin.region);
    }
    const std::lock_guard guard{mutex_};
    // The second half of the labels is kept for new kernels, which matter more than new shapes.
    const Shape shape = labels_.size() < journal::name_count / 2 ? key.shape : Shape{};
    const std::tuple identity{key.kernel, key.kind, origin.region, key.device, origin.queue, origin.is_in_order, shape};
    if (const auto known = labels_.find(identity);
        known != labels_.end() || labels_.size() + 1 == journal::name_count) {
        return known != labels_.end() ? known->second : 0;
    }
    const auto label = static_cast<std::uint16_t>(labels_.size() + 1);
    if (texts_.count(key.kernel) == 0) {
        texts_[key.kernel] = store(key.kernel != nullptr ? std::string_view{key.kernel->name} : "");
    }
    if (texts_.count(key.device) == 0) {
        texts_[key.device] = store(key.device->name);
    }
    block().labels[label] = {texts_[key.kernel],
                             texts_[key.device],
                             shape,
                             key.device->ordinal,
                             static_cast<std::uint32_t>(origin.queue),
                             origin.region != nullptr ? origin.region->id : std::uint16_t{0},
                             key.kind,
                             origin.region != nullptr,
                             origin.is_in_order};
    return labels_[identity] = label;
}

/// Counts a launch of the marker. Each thread counts its own, since threads may be at work on different frames.
bool Journal::begins_frame(Writer& writer, const FrameMarker& marker) const {
    const bool is_first = writer.marked_frame == no_frame || writer.marked_frame < first_mark_;
    const bool follows_inputs = writer.run != 0;
    // After --skip, the first launch may be any of its frame's. The next uploads then show where a frame begins.
    if (!is_first && writer.marker_launches < marker.launches_a_frame() &&
        !(writer.may_be_out_of_step && follows_inputs)) {
        ++writer.marker_launches;
        return false;
    }
    writer.may_be_out_of_step = writer.marked_frame == no_frame && !follows_inputs;
    writer.marker_launches = 1;
    return true;
}

/// A frame begins at its marker, but owns the uploads just before it. So inputs join the next other command's frame.
void Journal::assign_marked_frame(Writer& writer, Event& event, CommandKind kind, bool brings_data, bool is_marker) {
    const bool is_input = kind == CommandKind::unmap ? writer.maps_for_input : brings_data;
    writer.maps_for_input = kind == CommandKind::map ? is_input : writer.maps_for_input;
    if (is_input) {
        writer.run = writer.run != 0 ? writer.run : ++runs_;
        event.flags = journal::flag::is_input;
        event.frame = writer.run;
        return;
    }
    writer.marked_frame = is_marker ? marks_++ : writer.marked_frame;
    const bool has_own = writer.marked_frame != no_frame && writer.marked_frame >= first_mark_;
    event.frame = has_own ? writer.marked_frame : marks_ > first_mark_ ? marks_ - 1 : no_frame;
    if (writer.run != 0) {
        // Uploads before the first frame may be set-up, which belongs to no frame.
        write(writer, {Kind::inputs, 0, 0, writer.thread,
                       is_marker && event.frame == first_mark_ && has_set_up_ ? no_frame : event.frame,
                       std::exchange(writer.run, 0)});
    }
}

JournalEntry* Journal::enqueued(const TallyKey& key, bool is_input, const Origin& origin) {
    Writer& own = writer();
    Writer::Recent& recent =
        own.recent[(slot_of<5>(key.kernel) + index_of(key.kind) + origin.queue) % own.recent.size()];
    if (recent.queue != origin.queue || !(recent.key == key)) {
        recent = {origin.queue, key, label_for(key, origin)};
    }
    Event event{Kind::command, 0, recent.label, own.thread, origin.frame, origin.host_before, origin.host_after};
    if (origin.frame_kernel[0] != '\0') {
        const FrameMarker marker{origin.frame_kernel};
        assign_marked_frame(own, event, key.kind, is_input,
                            key.kernel != nullptr && key.kernel->name == marker.kernel() && begins_frame(own, marker));
    }
    if (event.frame != no_frame && event.flags == 0) {
        write(own, {Kind::enqueued, 0, 0, own.thread, event.frame});
    }
    event.flags |= origin.blocks ? journal::flag::blocks : std::uint8_t{0};
    event.flags |= origin.operands.empty() ? std::uint8_t{0} : journal::flag::has_operands;
    if (own.spare_entries.empty()) {
        return new JournalEntry{this, event, origin.operands};
    }
    JournalEntry* const entry = own.spare_entries.back().release();
    own.spare_entries.pop_back();
    *entry = {this, event, origin.operands};
    return entry;
}

void Journal::finished(JournalEntry* entry, const journal::Stamps& stamps) {
    std::unique_ptr<JournalEntry> owned{entry};
    Writer& own = entry->journal->writer();
    entry->journal->write(own, entry->event, &stamps, entry->operands);
    if (own.spare_entries.size() < 4096) {
        own.spare_entries.push_back(std::move(owned));
    }
}

} // namespace clgauge::detail
