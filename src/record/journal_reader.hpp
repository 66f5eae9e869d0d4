// Empties a journal's rings into sinks. The block may be another process's, so nothing in it is trusted.
#pragma once

#include "os/steady_time.hpp"
#include "record/clock_aligner.hpp"

#include <map>
#include <memory>
#include <vector>

namespace clgauge::detail {

class JournalReader {
public:
    using Sinks = std::vector<Sink*>;

    explicit JournalReader(journal::Block& block) : block_(block) {}

    /// Reads what the rings hold now, and returns the number of slots that the fullest one held.
    std::size_t drain(const Sinks& sinks);

    /// Sends on the inputs whose frame is still not known, except for the newest `kept`.
    void release_inputs(const Sinks& sinks, std::size_t kept = 0);

    /// Returns the threads' names so far, for a sink that is added late.
    const std::map<std::uint32_t, std::string>& threads() const { return threads_; }

private:
    struct Label {
        CommandLabel shown;
        ClockAligner* clock;
        std::uint64_t* queue_end;
    };

    std::string text_of(journal::Text text) const;
    const RegionName& region(std::uint16_t id);
    const Label& label(std::uint16_t id);
    void take(const journal::Event& event, const journal::Stamps& stamps, const journal::Operands& operands,
              const Sinks& sinks);
    void take_command(const journal::Event& event, const journal::Stamps& stamps, const journal::Operands& operands,
                      const Sinks& sinks);

    journal::Block& block_;
    std::vector<std::unique_ptr<RegionName>> regions_;
    std::vector<std::unique_ptr<Label>> labels_;
    std::map<std::pair<std::string, std::uint32_t>, ClockAligner> clocks_;
    std::map<std::uint32_t, std::uint64_t> queue_ends_;
    std::map<std::uint32_t, std::string> threads_;
    std::map<std::uint64_t, std::optional<std::uint64_t>> frame_of_run_;
    std::multimap<std::uint64_t, CommandEvent> inputs_;
    std::uint64_t dropped_ = 0;
    std::uint64_t stalled_ns_ = 0;
};

/// Returns how long the next drain may wait, given what the last one returned.
inline Nanoseconds drain_delay_after(std::size_t most) {
    return std::chrono::microseconds{most > journal::ring_size / 4 ? 0 : most > journal::ring_size / 256 ? 200 : 5000};
}

} // namespace clgauge::detail
