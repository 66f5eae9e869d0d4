#include "report/trace/trace_sink.hpp"

#include "instruments/opencl_timer/command_keys.hpp"
#include "results/json.hpp"
#include "results/sites.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::uint64_t first_queue_track = 5'000'000; // This is above any thread's id.
constexpr std::size_t most_rows = 64;
constexpr std::size_t most_open_frames = 1 << 16;

/// Flow arrows and asynchronous spans are told apart by ids that the whole trace shares.
std::uint64_t next_id() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

TraceSink::TraceSink(TraceFile& file, int process, const std::string& name, SiteFinder find_site)
    : file_(file), process_(fmt::format(R"(,"pid":{},"tid":)", process)), find_site_(std::move(find_site)) {
    file_.add(fmt::format(",\n"
                          R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
                          process, json_string(name)),
              0);
}

void TraceSink::put_async(const std::string& category_and_name, Extent extent, std::optional<std::uint64_t> frame) {
    const std::uint64_t id = next_id();
    for (const bool begins : {true, false}) {
        text_.put(begins ? ",\n"
                           R"({"ph":"b",)"
                         : ",\n"
                           R"({"ph":"e",)",
                  category_and_name, R"(,"id2":{"local":")", id, R"("})", process_, "0", R"(,"ts":)",
                  file_.timestamp(begins ? extent.from : extent.to));
        if (begins && frame) {
            text_.put(R"(,"args":{"frame":)", *frame, "}");
        }
        text_.put("}");
    }
}

void TraceSink::put_track_name(std::uint64_t thread, const std::string& name) {
    text_.put(fmt::format(",\n"
                          R"({{"ph":"M","name":"thread_name"{}{},"args":{{"name":{}}}}})",
                          process_, thread, json_string(name)));
}

void TraceSink::send(std::optional<std::uint64_t> clock_error) {
    file_.add(text_.take(), 1, clock_error);
}

void TraceSink::thread_named(std::uint32_t thread, const std::string& name) {
    put_track_name(thread, name);
    send();
}

void TraceSink::region(const RegionEvent& event) {
    extend_frame(event.frame, {event.from, event.to});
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
        text_.put(",\n"
                  R"({"ph":"X",)",
                  name, process_, event.thread, R"(,"ts":)", file_.timestamp(event.from), R"(,"dur":)",
                  Microseconds{event.to - event.from});
        if (event.frame) {
            text_.put(R"(,"args":{"frame":)", *event.frame, "}");
        }
        text_.put("}");
    }
    send();
}

void TraceSink::put_call_end(const std::string& arguments, StackId stack) {
    if (stack == StackId::none && arguments.empty()) {
        text_.put("}");
        return;
    }
    const auto [site, is_new] = sites_.try_emplace(stack);
    if (const std::optional<Site> found = is_new && find_site_ ? find_site_(stack) : std::nullopt) {
        site->second = R"(,"site":)" + json_string(site_text(*found));
    }
    const std::string members = arguments + site->second;
    text_.put(R"(,"args":{)", members.substr(members.empty() ? 0 : 1), "}}");
}

const TraceSink::FixedText& TraceSink::fixed_text_of(const CommandLabel& label) {
    labels_.resize(std::max(labels_.size(), label.index + 1));
    FixedText& fixed = labels_[label.index];
    if (fixed.call.empty()) {
        const bool is_kernel = label.kind == CommandKind::kernel;
        fixed = {",\n"
                 R"({"ph":"X","cat":"enqueue","name":)" +
                     json_string("enqueue " + label.name),
                 fmt::format(",\n"
                             R"({{"ph":"X","cat":"{}","name":{})",
                             is_kernel ? "kernel" : "transfer", json_string(label.name)),
                 R"(,"args":{)" +
                     (label.region != nullptr ? R"("region":)" + json_string(label.region->path) + "," : "") +
                     (label.kind == CommandKind::kernel && label.shape.dimensions != 0
                          ? R"("shape":")" + shape_text(label.shape) + R"(",)"
                          : "") +
                     R"("error_ns":)"};
    }
    return fixed;
}

/// Slices of one track may not overlap, so an out-of-order queue gets further rows.
std::uint64_t TraceSink::track_for(const CommandLabel& label, const Execution& run) {
    std::vector<std::uint64_t>& ends = row_ends_by_queue_[label.queue];
    auto row = static_cast<std::size_t>(
        std::find_if(ends.begin(), ends.end(), [&](std::uint64_t end) { return end <= run.start; }) - ends.begin());
    // An in-order queue keeps to one row, though an upload may be reported after the kernel that follows it.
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
    extend_frame(event.frame, {event.from, event.execution ? event.execution->end : event.to});
    if (file_.is_full()) {
        file_.count_dropped(1);
        return;
    }
    const FixedText& fixed = fixed_text_of(*event.label);
    text_.put(fixed.call, process_, event.thread, R"(,"ts":)", file_.timestamp(event.from), R"(,"dur":)",
              Microseconds{event.to - event.from});
    if (!event.execution) {
        put_call_end(R"(,"unmeasured":true)", event.origin.stack);
        if (const std::optional<Execution>& batch = event.batch) {
            const std::uint64_t track = track_for(*event.label, *batch);
            text_.put(",\n"
                      R"({"ph":"X","cat":"kernel","name":"[batch]")",
                      process_, track, R"(,"ts":)", file_.timestamp(batch->start), R"(,"dur":)",
                      Microseconds{batch->end - batch->start}, R"(,"args":{"error_ns":)", batch->error, "}}");
        }
        send();
        return;
    }
    put_call_end(event.blocks ? R"(,"blocking":true)" : "", event.origin.stack);
    const Execution& run = *event.execution;
    const std::uint64_t track = track_for(*event.label, run);
    text_.put(fixed.run, process_, track, R"(,"ts":)", file_.timestamp(run.start), R"(,"dur":)",
              Microseconds{run.end - run.start}, fixed.arguments, run.error);
    if (event.bytes) {
        text_.put(R"(,"bytes":)", *event.bytes);
    }
    if (event.frame) {
        text_.put(R"(,"frame":)", *event.frame);
    }
    // The arrow's ends lie 1 ns inside their slices, so that a viewer cannot bind them to a neighbour.
    const std::uint64_t arrow = next_id();
    text_.put("}},\n"
              R"({"ph":"s","cat":"q","name":"q","id":)",
              arrow, process_, event.thread, R"(,"ts":)", file_.timestamp(std::min(event.from + 1, event.to)),
              "},\n"
              R"({"ph":"f","bp":"e","cat":"q","name":"q","id":)",
              arrow, process_, track, R"(,"ts":)", file_.timestamp(std::min(run.start + 1, run.end)), "}");
    send(run.error);
}

void TraceSink::call(const CallEvent& event) {
    if (!event.function) {
        return;
    }
    if (file_.is_full()) {
        file_.count_dropped(1);
        return;
    }
    const char* const category = event.phase == Phase::waiting      ? "wait"
                                 : event.phase == Phase::building   ? "build"
                                 : is_about_memory(*event.function) ? "memory"
                                                                    : "call";
    text_.put(",\n"
              R"({"ph":"X","cat":")",
              category, R"(","name":")", function_names[index_of(*event.function)], R"(")", process_, event.thread,
              R"(,"ts":)", file_.timestamp(event.from), R"(,"dur":)", Microseconds{event.to - event.from});
    std::string arguments = event.queue ? fmt::format(R"(,"queue":{})", *event.queue) : "";
    if (event.object && is_about_memory(*event.function)) {
        arguments = fmt::format(R"(,"object":"{:#x}")", *event.object) +
                    (event.bytes ? fmt::format(R"(,"bytes":{})", *event.bytes) : "");
    }
    put_call_end(arguments, event.origin.stack);
    send();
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
