// Joins regions and commands into frames by their id, however they overlap and however late they end.
#pragma once

#include "instruments/frame_timer/frame_totals.hpp"
#include "instruments/region_timer/region_sink.hpp"
#include "record/frame_marker.hpp"

#include <unordered_map>

namespace clgauge::detail {

class FrameLog : public RegionSink {
public:
    /// Nothing says when a frame is over, so each is held until so many later ones have begun.
    static constexpr std::size_t held_limit = 1 << 16;

    explicit FrameLog(Settings settings) : settings_(std::move(settings)) {}

    void region(const RegionEvent& event) override;
    void command(const CommandEvent& event) override;
    void enqueued(std::uint64_t frame) override;

    void clear() override { *this = FrameLog{settings_}; }
    /// The next iteration may use the same frame ids again.
    void end_iteration(const Activity& activity) override;

    /// Says that the program runs on beyond the measuring, so frames at its edges may only seem to be lost.
    void set_cut(bool is_cut) { is_cut_ = is_cut; }
    bool is_cut() const { return is_cut_; }

    // Both treat the held frames as if they ended now.
    MeasurementsMap keys() const override;
    FrameMarks marks() const { return doubt_about_marker() ? FrameMarks{} : closed_totals().marks; }

private:
    static constexpr std::size_t stage_limit = 64;

    struct Ids {
        std::uint64_t least = UINT64_MAX;
        std::uint64_t most = 0;
        std::uint64_t count = 0;

        void add(std::uint64_t id) { *this = {std::min(least, id), std::max(most, id), count + 1}; }
        std::uint64_t range() const { return count != 0 ? most - least + 1 : 0; }
    };

    /// Holds what the held frames show about frames in general.
    struct FramePattern {
        Routes routes;
        std::uint64_t start_edge = 0; ///< A frame that is first seen before this may have begun before the measuring.
        std::uint64_t end_edge = 0;   ///< A frame that begins after this may not have had the time to end.
    };

    FrameMarker marker() const { return FrameMarker{settings_.frame_kernel}; }
    Frame& frame_for(std::uint64_t id);
    std::uint8_t stage_for(std::vector<std::uint8_t>& known, std::size_t index, const std::string& name);
    FramePattern frame_pattern() const;
    bool seems_reused(const Frame::Stage& stage, std::uint64_t begin) const;
    std::uint64_t ids_missing_at_edges(const FramePattern& seen) const;
    int missing_end(const Frame& frame, const Routes& routes) const;
    void close(const Frame& frame, const FramePattern& seen, bool may_be_under_way, FrameTotals& totals) const;
    std::vector<const Frame*> held_in_order() const;
    std::optional<std::string> doubt_about_marker() const;
    FrameTotals closed_totals() const;
    void add_losses(MeasurementsMap& map, const FrameTotals& totals) const;

    Settings settings_;
    std::vector<Frame> held_; ///< Once it is full, it is used as a ring.
    std::size_t oldest_ = 0;
    std::unordered_map<std::uint64_t, std::size_t> places_; ///< It maps this iteration's ids to places in `held_`.
    std::size_t recent_ = 0;
    std::optional<std::uint64_t> last_closed_id_;
    std::uint32_t iteration_ = 0;
    Ids ids_;
    std::uint64_t earlier_id_count_ = 0; ///< This and the range are summed over the earlier iterations.
    std::uint64_t earlier_id_range_ = 0;

    std::vector<std::string> names_;
    FrameTotals::Nesting nesting_;
    std::vector<std::uint8_t> stage_of_region_; ///< Both hold a stage's index plus 1, or 0 if it is not known yet.
    std::vector<std::uint8_t> stage_of_label_;
    std::optional<FramePattern> first_pattern_;
    bool is_cut_ = false;
    bool reuses_ids_ = false;
    FrameTotals totals_;
};

} // namespace clgauge::detail
