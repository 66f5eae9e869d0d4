#include "instruments/frame_timer/frame_log.hpp"

#include "instruments/frame_timer/frame_parts.hpp"
#include "opencl/errors.hpp"
#include "os/strings.hpp"

#include <fmt/format.h>

namespace clgauge::detail {

std::uint8_t FrameLog::stage_for(std::vector<std::uint8_t>& known, std::size_t index, const std::string& name) {
    if (index < known.size() && known[index] != 0) {
        return known[index] - 1;
    }
    auto place = static_cast<std::size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
    if (place == names_.size() && place < stage_limit) {
        names_.push_back(place + 1 < stage_limit ? name : "[other stages]");
        nesting_.push_back(0);
        for (std::size_t other = 0; other <= place; ++other) {
            nesting_[other] |= starts_with(names_[place] + '/', names_[other] + '/') ? std::uint64_t{1} << place : 0;
            nesting_[place] |= starts_with(names_[other], names_[place] + '/') ? std::uint64_t{1} << other : 0;
        }
    }
    known.resize(std::max(known.size(), index + 1));
    known[index] = static_cast<std::uint8_t>(std::min(place + 1, stage_limit));
    return known[index] - 1;
}

Frame& FrameLog::frame_for(std::uint64_t id) {
    if (!held_.empty() && held_[recent_].id == id && held_[recent_].iteration == iteration_) {
        return held_[recent_];
    }
    if (const auto known = places_.find(id); known != places_.end()) {
        return held_[recent_ = known->second];
    }
    if (held_.size() < held_limit) {
        recent_ = held_.size();
        held_.emplace_back();
    } else {
        recent_ = std::exchange(oldest_, (oldest_ + 1) % held_limit);
        const Frame& old = held_[recent_];
        if (!first_pattern_) {
            first_pattern_ = frame_pattern();
        } else if (recent_ % 16 == 0) {
            first_pattern_->routes.learn(old);
        }
        close(old, *first_pattern_, false, totals_);
        if (old.iteration == iteration_) {
            places_.erase(old.id);
            last_closed_id_ = std::max(last_closed_id_.value_or(0), old.id);
        }
    }
    places_.emplace(id, recent_);
    Frame& frame = held_[recent_];
    frame.stages.clear();
    frame = {id, iteration_, 0, 0, false, std::move(frame.stages)};
    frame.may_be_late = id <= last_closed_id_;
    ids_.add(id);
    return frame;
}

/// Returns whether the recent frame's first stage comes again after many later frames have begun.
bool FrameLog::seems_reused(const Frame::Stage& stage, std::uint64_t begin) const {
    constexpr std::size_t many = 32;
    if (stage.host.empty() || held_.size() <= many) {
        return false;
    }
    const std::uint64_t later = held_[(recent_ + many) % held_.size()].begin();
    return stage.host.from == held_[recent_].begin() && later > stage.host.to && later < begin;
}

void FrameLog::region(const RegionEvent& event) {
    if (event.frame && settings_.frame_kernel.empty()) {
        const std::uint8_t index = stage_for(stage_of_region_, event.name->index, event.name->path);
        Frame::Stage& stage = frame_for(*event.frame).stage(index);
        reuses_ids_ = reuses_ids_ || (event.leads_frame && seems_reused(stage, event.from));
        stage.leads = stage.leads || event.leads_frame;
        stage.host.add(event.from, event.to, event.to - event.from);
    }
}

void FrameLog::enqueued(std::uint64_t frame) {
    ++frame_for(frame).awaited;
}

void FrameLog::command(const CommandEvent& event) {
    if (!event.frame) {
        return;
    }
    const CommandLabel& label = *event.label;
    const bool is_own_stage = !settings_.frame_kernel.empty() || label.region == nullptr;
    const std::uint8_t index = is_own_stage ? stage_for(stage_of_label_, label.index, label.name)
                                            : stage_for(stage_of_region_, label.region->index, label.region->path);
    Frame& frame = frame_for(*event.frame);
    Frame::Stage& stage = frame.stage(index);
    ++frame.commands;
    if (!settings_.frame_kernel.empty()) {
        add_marked_command(frame.marked, label, marker());
    }
    frame.awaited -= event.was_announced ? 1 : 0;
    frame.lacks_time = frame.lacks_time || !event.execution;
    stage.first_enqueue = std::min(stage.first_enqueue, event.from);
    if (is_own_stage) {
        stage.host.add(event.from, event.to, event.to - event.from);
    }
    if (event.execution) {
        const std::uint64_t free = stage.device.empty() ? never : std::max(event.from, stage.device.to);
        stage.later_queued += event.execution->start - std::min(free, event.execution->start);
        stage.device.add(event.execution->start, event.execution->end, event.execution->duration);
    }
}

void FrameLog::end_iteration(const Activity& activity) {
    check_timers(activity);
    earlier_id_range_ += ids_.range();
    earlier_id_count_ += std::exchange(ids_, {}).count;
    places_.clear();
    last_closed_id_.reset();
    ++iteration_;
}

FrameLog::FramePattern FrameLog::frame_pattern() const {
    FramePattern seen = first_pattern_.value_or(FramePattern{});
    Frame::Extent all;
    std::uint64_t longest = 0;
    for (const Frame& frame : held_) {
        if (!first_pattern_) {
            seen.routes.learn(frame);
        }
        if (!frame.stages.empty()) {
            all.add(frame.begin(), frame.end(), 0);
            longest = std::max(longest, frame.end() - std::min(frame.begin(), frame.end()));
        }
    }
    seen.start_edge = first_pattern_ || all.empty() ? seen.start_edge : all.from + 2 * longest;
    seen.end_edge = all.to - std::min(all.to, 4 * longest);
    return seen;
}

std::uint64_t FrameLog::ids_missing_at_edges(const FramePattern& seen) const {
    Ids inside;
    for (const Frame& frame : held_) {
        if (frame.begin() > seen.start_edge && frame.begin() < seen.end_edge) {
            inside.add(frame.id);
        }
    }
    if (inside.count == 0) {
        return ids_.most - ids_.least + 1 - ids_.count;
    }
    inside.least = first_pattern_ ? ids_.least : inside.least;
    const auto is_outside = [&](const Frame& frame) { return frame.id < inside.least || frame.id > inside.most; };
    return (inside.least - ids_.least) + (ids_.most - inside.most) -
           static_cast<std::uint64_t>(std::count_if(held_.begin(), held_.end(), is_outside));
}

/// Returns the last stage if the frame lacks it, and else -1. `stage_limit` stands for a --last-stage never seen.
int FrameLog::missing_end(const Frame& frame, const Routes& routes) const {
    if (settings_.last_stage.empty()) {
        return routes.missing_end(frame.route());
    }
    const auto last = std::find(names_.begin(), names_.end(), settings_.last_stage);
    const auto is_last = [&](const Frame::Stage& stage) {
        return stage.index == last - names_.begin() && !stage.host.empty();
    };
    return std::any_of(frame.stages.begin(), frame.stages.end(), is_last) ? -1
           : last != names_.end()                                         ? static_cast<int>(last - names_.begin())
                                                                          : static_cast<int>(stage_limit);
}

void FrameLog::close(const Frame& frame, const FramePattern& seen, bool may_be_under_way, FrameTotals& totals) const {
    const bool lacks_start = seen.routes.lacks_start(frame.route());
    const int missing = missing_end(frame, seen.routes);
    if (frame.may_be_late && (lacks_start || frame.awaited < 0)) {
        ++totals.late;
    } else if (lacks_start && frame.begin() <= seen.start_edge) {
        return; // The measuring began in the middle of this frame.
    } else if (may_be_under_way && (missing >= 0 || frame.awaited > 0)) {
        ++totals.unfinished;
    } else if (frame.awaited == 0 && marker().has_count() && frame.marked.launches < marker().launches_a_frame()) {
        ++totals.short_of_launches;
    } else if (missing >= 0) {
        ++totals.lost;
        totals.lost_before = missing;
    } else if (frame.awaited != 0 || frame.lacks_time || frame.stages.empty()) {
        ++totals.untimed;
    } else {
        totals.add(frame, nesting_, settings_.deadline);
    }
}

std::vector<const Frame*> FrameLog::held_in_order() const {
    std::vector<const Frame*> frames;
    frames.reserve(held_.size());
    for (const Frame& frame : held_) {
        frames.push_back(&frame);
    }
    std::stable_sort(frames.begin(), frames.end(),
                     [](const Frame* a, const Frame* b) { return a->begin() < b->begin(); });
    return frames;
}

std::optional<std::string> FrameLog::doubt_about_marker() const {
    const std::size_t parts =
        settings_.frame_kernel.empty() || marker().has_count() ? 1 : parts_per_frame(held_in_order());
    if (parts == 1) {
        return std::nullopt;
    }
    return fmt::format(
        "'{0}' is launched in groups of {1}, as for the planes of an image. If a group is one frame, give "
        "--frame-kernel={0}:{1}. If each launch is one, give --frame-kernel={0}:1.",
        marker().kernel(), parts);
}

FrameTotals FrameLog::closed_totals() const {
    std::vector<const Frame*> frames = held_in_order();
    FrameTotals totals = totals_;
    // Nothing ends the last marked frame: it may be cut short, or hold the program's tear-down.
    if (!settings_.frame_kernel.empty() && frames.size() > 2 && frames.back()->commands != frames.end()[-2]->commands) {
        frames.pop_back();
        ++totals.unfinished;
    }
    const FramePattern seen = frame_pattern();
    const auto is_whole = [&](const Frame* frame) {
        return missing_end(*frame, seen.routes) < 0 && frame->awaited == 0;
    };
    const auto after_last_whole = std::find_if(frames.rbegin(), frames.rend(), is_whole).base();
    for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
        close(**frame, seen, (is_cut_ || frame >= after_last_whole) && (*frame)->begin() >= seen.end_edge, totals);
    }
    totals.rare_end = seen.routes.rare_end();
    totals.ids_at_edges = is_cut_ && !held_.empty() ? ids_missing_at_edges(seen) : 0;
    return totals;
}

void FrameLog::add_losses(MeasurementsMap& map, const FrameTotals& totals) const {
    if (dropped_ != 0 || totals.late != 0) {
        map.unmeasured("[lost]",
                       dropped_ != 0
                           ? "events were dropped, so frames may only seem to be lost"
                           : fmt::format("some frames were still under way after {} later ones had begun", held_limit));
        return;
    }
    if (!settings_.frame_kernel.empty() && settings_.last_stage.empty()) {
        map.unmeasured("[lost]", "commands alone do not tell where a frame must end. Name that with --last-stage.");
        return;
    }
    const std::uint64_t heard = earlier_id_count_ + ids_.count;
    const std::uint64_t seen = heard + totals.ids_at_edges;
    const std::uint64_t range = earlier_id_range_ + ids_.range();
    const bool ids_count_up = range / 10 <= heard && range >= seen;
    Measurement lost{totals.lost + (ids_count_up ? range - seen : 0), "count", Measurement::Kind::level};
    lost.details().subject = Subject::frames_lost;
    map.add("[lost]", lost);
    if (!ids_count_up) {
        map.note("the frames' ids do not count up, so one that never began is not among the lost");
    } else if (range > seen) {
        map.note(fmt::format("{} of the lost frames are ids that never began", range - seen));
    }
    if (totals.rare_end >= 0 && settings_.last_stage.empty()) {
        map.note(fmt::format("a few frames go on to '{0}'. If those that do not are lost, give --last-stage={0}.",
                             names_[static_cast<std::size_t>(totals.rare_end)]));
    }
    if (totals.lost != 0 && settings_.last_stage.empty()) {
        map.note(fmt::format(
            "{} of the lost frames never reached '{}'. If they need not, name the last stage with --last-stage.",
            totals.lost, names_[static_cast<std::size_t>(totals.lost_before)]));
    }
}

MeasurementsMap FrameLog::keys() const {
    MeasurementsMap map;
    if (held_.empty()) {
        if (!settings_.frame_kernel.empty()) {
            map.unmeasured("latency",
                           fmt::format("no kernel '{}' was launched. Check --frame-kernel.", marker().kernel()));
        } else if (settings_.deadline) {
            map.unmeasured("latency", "there was no frame. Give a Region a frame id, or name a --frame-kernel.");
        }
        return map;
    }
    if (has_wrong_timer_ &&
        std::any_of(held_.begin(), held_.end(), [](const Frame& frame) { return frame.commands != 0; })) {
        map.unmeasured("latency", describe(Fault::wrong_rate));
        return map;
    }
    if (reuses_ids_) {
        map.unmeasured("latency",
                       "frame ids are used again, so unlike frames would merge. Give each frame an id of its own.");
        return map;
    }
    if (const std::optional<std::string> doubt = doubt_about_marker()) {
        map.unmeasured("latency", *doubt);
        return map;
    }
    const FrameTotals totals = closed_totals();
    if (!settings_.last_stage.empty() &&
        std::find(names_.begin(), names_.end(), settings_.last_stage) == names_.end()) {
        map.unmeasured("latency", fmt::format("no frame has the --last-stage '{}'.{}", settings_.last_stage,
                                              did_you_mean(settings_.last_stage, names_)));
        return map;
    }
    if (totals.untimed != 0) {
        map.unmeasured("latency", "a command of the frame has no time; opencl_timer says why", totals.untimed);
    }
    if (totals.unfinished != 0) {
        map.unmeasured("latency", "the frame had not been seen to finish when measuring ended", totals.unfinished);
    }
    if (totals.short_of_launches != 0) {
        map.unmeasured("latency",
                       fmt::format("fewer than {} launches of '{}' were seen in the frame's thread",
                                   marker().launches_a_frame(), marker().kernel()),
                       totals.short_of_launches);
    }
    if (totals.whole != 0) {
        totals.add_keys(map, names_, settings_.deadline);
        add_losses(map, totals);
    }
    if (dropped_ != 0 || totals.late != 0 || totals.untimed != 0) {
        map = transformed(map, [&](Measurement measurement) {
            const Subject subject = measurement.details().subject;
            measurement.details().partial = dropped_ != 0 || totals.late != 0 || subject == Subject::frame_rate ||
                                            subject == Subject::frames_missed;
            return measurement;
        });
    }
    return map;
}

} // namespace clgauge::detail
