// Writes events into a journal's block. No thread shares a ring or a lock with another.
#pragma once

#include "record/frame_marker.hpp"
#include "record/journal_layout.hpp"
#include "record/ledger.hpp"
#include "record/region_names.hpp"

#include <pthread.h>

namespace clgauge::detail {

class Journal;

/// Stands for a command that has not finished. The command's lane owns it.
struct JournalEntry {
    Journal* journal;
    journal::Event event;
    journal::Operands operands;
};

class Journal {
public:
    /// Returns the size of block to ask for. A smaller block will do if it has at least one ring.
    static std::size_t block_size();

    /// `make_room` empties the rings. It is null if another process reads them.
    Journal(Mapping block, void (*make_room)());

    journal::Block& block() const { return *reinterpret_cast<journal::Block*>(mapping_.data()); }

    void region(const RegionLink& link, const RegionPath& path, std::uint64_t end);
    /// Writes the part of a region that lies inside the measured window.
    void clipped_region(const RegionLink& link, const RegionPath& path, std::uint64_t from, std::uint64_t to);
    /// Says that this thread has written all the regions that it was in when the window ended.
    void passed_end();
    /// Writes a call that has enqueued no command. Without a function, it is clgauge's own wait for the queues.
    void call(std::optional<Function> function, Phase phase, std::uint64_t from, std::uint64_t to,
              const journal::Operands& operands);

    /// Says where and when a command was enqueued.
    struct Origin {
        std::uint64_t queue;
        bool is_in_order;
        const RegionPath* region;
        std::uint64_t frame;
        const char* frame_kernel; ///< If it is not empty, this `FrameMarker` decides the frame instead.
        std::uint64_t host_before;
        std::uint64_t host_after;
        bool blocks = false;
        journal::Operands operands = {};
    };

    /// Notes a command that the driver has accepted. An input is one that brings data to the device.
    JournalEntry* enqueued(const TallyKey& key, bool is_input, const Origin& origin);

    /// Ends the current marked frame. With `has_set_up`, the uploads before the next frame are not part of it.
    void restart_marks(bool has_set_up) { first_mark_ = marks_.load(), has_set_up_ = has_set_up; }

    /// Writes the command with its stamps, and takes over the entry.
    static void finished(JournalEntry* entry, const journal::Stamps& stamps);

private:
    struct Writer;

    Writer& writer();
    Writer& new_writer();
    void write(Writer& writer, const journal::Event& event, const journal::Stamps* stamps = nullptr,
               const journal::Operands& operands = {});
    bool wait_for_room(Writer& writer);
    void publish(const RegionPath& path);
    journal::Text store(std::string_view text);
    std::uint16_t label_for(const TallyKey& key, const Origin& origin);
    bool begins_frame(Writer& writer, const FrameMarker& marker) const;
    void assign_marked_frame(Writer& writer, journal::Event& event, CommandKind kind, bool brings_data, bool is_marker);

    Mapping mapping_;
    void (*make_room_)();
    pthread_key_t thread_end_{};
    std::atomic<std::uint64_t> marks_{0};
    std::atomic<std::uint64_t> first_mark_{0};
    std::atomic<bool> has_set_up_{true};
    std::atomic<std::uint64_t> runs_{0};

    std::mutex mutex_;
    std::vector<std::uint32_t> free_rings_;
    std::uint32_t text_used_ = 1;
    std::map<const void*, journal::Text> texts_; ///< The key is the kernel or the device that the text names.
    std::map<std::tuple<const KernelIdentity*, CommandKind, const RegionPath*, const DeviceDescription*, std::uint64_t,
                        bool, Shape>,
             std::uint16_t>
        labels_;
};

/// The linked library and the preloaded one each define this. It returns null if there is no room.
Journal* make_journal();

} // namespace clgauge::detail
