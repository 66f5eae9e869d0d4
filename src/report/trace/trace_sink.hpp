// Draws one process's events into a trace: a track for each thread and queue, and one for its frames.
#pragma once

#include "record/sink.hpp"
#include "report/trace/trace_file.hpp"

#include <deque>
#include <functional>
#include <unordered_map>

namespace clgauge::detail {

class TraceSink : public Sink {
public:
    using SiteFinder = std::function<std::optional<Site>(StackId)>;

    /// `find_site` is needed only if the events have stacks.
    TraceSink(TraceFile& file, int process, const std::string& name, SiteFinder find_site = {});

    void region(const RegionEvent& event) override;
    void command(const CommandEvent& event) override;
    void call(const CallEvent& event) override;
    void thread_named(std::uint32_t thread, const std::string& name) override;
    void overflowed(std::uint64_t dropped, std::uint64_t /*stalled_ns*/) override { file_.count_dropped(dropped); }

    /// Draws the frames that have had no event for five seconds.
    void draw_old_frames() { draw_frames_before(steady_ns() - std::min<std::uint64_t>(steady_ns(), 5'000'000'000)); }
    void draw_all_frames() { draw_frames_before(never); }
    /// Draws a span of time that is not one of the program's regions, such as a case.
    void draw_span(const std::string& name, std::uint64_t from, std::uint64_t to);

private:
    /// The parts of a label's events that never change.
    struct FixedText {
        std::string call;
        std::string run;
        std::string arguments;
    };

    struct Extent {
        std::uint64_t from = never;
        std::uint64_t to = 0;
    };

    void put_async(const std::string& category_and_name, Extent extent, std::optional<std::uint64_t> frame);
    void put_track_name(std::uint64_t thread, const std::string& name);
    void send(std::optional<std::uint64_t> clock_error = {});

    /// Ends a call's slice. `arguments` are members of a JSON object, each after a comma.
    void put_call_end(const std::string& arguments, StackId stack);
    const FixedText& fixed_text_of(const CommandLabel& label);
    std::uint64_t track_for(const CommandLabel& label, const Execution& run);
    void extend_frame(std::optional<std::uint64_t> frame, Extent extent);
    void draw_oldest_frame();
    void draw_frames_before(std::uint64_t time);

    TraceFile& file_;
    std::string process_; ///< This is the text `,"pid":N,"tid":`.
    SiteFinder find_site_;
    std::unordered_map<StackId, std::string> sites_; ///< Each is empty, or a comma and a member.
    EventText text_;
    std::vector<std::string> regions_;
    std::vector<FixedText> labels_;
    std::unordered_map<std::uint32_t, std::vector<std::uint64_t>> row_ends_by_queue_;
    std::unordered_map<std::uint64_t, Extent> frames_;
    std::deque<std::uint64_t> frame_order_;
};

} // namespace clgauge::detail
