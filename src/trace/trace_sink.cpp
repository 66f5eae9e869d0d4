#include "trace/trace_sink.hpp"

#include "command_keys.hpp"
#include "results/json.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t first_queue_track = 1'000'000'000; // above any thread's id
constexpr std::size_t most_rows = 64;
constexpr std::size_t most_open_frames = 1 << 16;

/// Arrows and stretches are told apart by ids that the whole trace shares.
std::uint64_t next_id() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

TraceSink::TraceSink(TraceFile& file, int process, const std::string& name)
    : file_(file), process_(fmt::format(R"(,"pid":{},"tid":)", process)) {
    file_.add(fmt::format(",\n"
                          R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
                          process, json_string(name)),
              0);
}

void TraceSink::put(std::uint64_t number) {
    const fmt::format_int digits{number};
    put({digits.data(), digits.size()});
}

void TraceSink::put_place(std::uint64_t thread, std::uint64_t time) {
    put(process_);
    put(thread);
    put(R"(,"ts":)");
    file_.put_time(text_, time);
}

void TraceSink::put_async(const std::string& category_and_name, Extent extent, std::optional<std::uint64_t> frame) {
    const std::uint64_t id = next_id();
    for (const bool begins : {true, false}) {
        put(begins ? ",\n"
                     R"({"ph":"b",)"
                   : ",\n"
                     R"({"ph":"e",)");
        put(category_and_name);
        put(R"(,"id2":{"local":")");
        put(id);
        put(R"("})");
        put_place(0, begins ? extent.from : extent.to);
        if (begins && frame) {
            put(R"(,"args":{"frame":)");
            put(*frame);
            put("}");
        }
        put("}");
    }
}

void TraceSink::put_track_name(std::uint64_t thread, const std::string& name) {
    put(fmt::format(",\n"
                    R"({{"ph":"M","name":"thread_name"{}{},"args":{{"name":{}}}}})",
                    process_, thread, json_string(name)));
}

void TraceSink::send(std::optional<std::uint64_t> clock_error) {
    file_.add({text_.data(), text_.size()}, 1, clock_error);
    text_.clear();
}

void TraceSink::thread_named(std::uint32_t thread, const std::string& name) {
    put_track_name(thread, name);
    send();
}

void TraceSink::region(const RegionEvent& event) {
    if (file_.is_full()) {
        file_.count_dropped(1);
        return;
    }
    regions_.resize(std::max(regions_.size(), event.name->index + 1));
    std::string& name = regions_[event.name->index];
    if (name.empty()) {
        name = R"("cat":"region","name":)" + json_string(event.name->path);
    }
    if (event.ends_anywhere) {
        put_async(name, {event.from, event.to}, event.frame);
    } else {
        put(",\n"
            R"({"ph":"X",)");
        put(name);
        put_place(event.thread, event.from);
        put(R"(,"dur":)");
        TraceFile::put_duration(text_, event.to - event.from);
        if (event.frame) {
            put(R"(,"args":{"frame":)");
            put(*event.frame);
            put("}");
        }
        put("}");
    }
    send();
    extend_frame(event.frame, {event.from, event.to});
}

const TraceSink::Openings& TraceSink::openings_of(const CommandLabel& label) {
    labels_.resize(std::max(labels_.size(), label.index + 1));
    Openings& openings = labels_[label.index];
    if (openings.call.empty()) {
        const bool is_kernel = label.kind == CommandKind::kernel;
        openings = {",\n"
                    R"({"ph":"X","cat":"enqueue","name":)" +
                        json_string("enqueue " + label.name),
                    fmt::format(",\n"
                                R"({{"ph":"X","cat":"{}","name":{})",
                                is_kernel ? "kernel" : "transfer", json_string(label.name)),
                    R"(,"args":{)" +
                        (label.region != nullptr ? R"("region":)" + json_string(label.region->path) + "," : "") +
                        (label.shape.dimensions != 0 ? R"("shape":")" + shape_text(label.shape) + R"(",)" : "") +
                        R"("error_ns":)"};
    }
    return openings;
}

/// Slices of one track may not overlap, so an out-of-order queue gets further rows.
std::uint64_t TraceSink::track_for(const CommandLabel& label, const Execution& run) {
    std::vector<std::uint64_t>& ends = row_ends_[label.queue];
    auto row = static_cast<std::size_t>(
        std::find_if(ends.begin(), ends.end(), [&](std::uint64_t end) { return end <= run.start; }) - ends.begin());
    // An upload may be heard of after the kernel that follows it.
    row = label.in_order && !ends.empty() ? 0 : std::min(row, most_rows - 1);
    const std::uint64_t track = first_queue_track + label.queue * most_rows + row;
    if (row == ends.size()) {
        ends.push_back(0);
        put_track_name(track, fmt::format("queue {}{} · {}", label.queue,
                                          row == 0 ? "" : fmt::format(", row {}", row + 1), label.device));
    }
    ends[row] = std::max(ends[row], run.end);
    return track;
}

void TraceSink::command(const CommandEvent& event) {
    if (file_.is_full()) {
        file_.count_dropped(1);
        return;
    }
    const Openings& openings = openings_of(*event.label);
    put(openings.call);
    put_place(event.thread, event.from);
    put(R"(,"dur":)");
    TraceFile::put_duration(text_, event.to - event.from);
    if (!event.execution) {
        put(R"(,"args":{"unmeasured":true}})");
        send();
        return;
    }
    put("}");
    const Execution& run = *event.execution;
    const std::uint64_t track = track_for(*event.label, run);
    put(openings.run);
    put_place(track, run.start);
    put(R"(,"dur":)");
    TraceFile::put_duration(text_, run.end - run.start);
    put(openings.arguments);
    put(run.error);
    if (event.frame) {
        put(R"(,"frame":)");
        put(*event.frame);
    }
    const std::uint64_t arrow = next_id();
    put("}},\n"
        R"({"ph":"s","cat":"q","name":"q","id":)");
    put(arrow);
    put_place(event.thread, event.from);
    put("},\n"
        R"({"ph":"f","bp":"e","cat":"q","name":"q","id":)");
    put(arrow);
    put_place(track, run.start);
    put("}");
    send(run.error);
    extend_frame(event.frame, {event.from, run.end});
}

void TraceSink::extend_frame(std::optional<std::uint64_t> frame, Extent extent) {
    if (!frame) {
        return;
    }
    const auto [known, is_new] = frames_.try_emplace(*frame);
    known->second = {std::min(known->second.from, extent.from), std::max(known->second.to, extent.to)};
    if (is_new) {
        frame_order_.push_back(*frame);
    }
    if (frame_order_.size() > most_open_frames) {
        draw_oldest_frame();
    }
}

void TraceSink::draw_oldest_frame() {
    put_async(R"("cat":"frame","name":"frame")", frames_.at(frame_order_.front()), frame_order_.front());
    send();
    frames_.erase(frame_order_.front());
    frame_order_.pop_front();
}

void TraceSink::draw_frames_before(std::uint64_t time) {
    while (!frame_order_.empty() && frames_.at(frame_order_.front()).to < time) {
        draw_oldest_frame();
    }
}

void TraceSink::draw_span(const std::string& name, std::uint64_t from, std::uint64_t to) {
    put_async(R"("cat":"case","name":)" + json_string(name), {from, to}, {});
    send();
}

} // namespace clgauge::detail
