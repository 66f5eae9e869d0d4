#include "report/trace/trace_file.hpp"

#include "os/signals.hpp"
#include "report/console.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t chunk_size = 1 << 20;
constexpr std::size_t most_held_back = 16 * chunk_size;
constexpr std::size_t room_for_closing = 512;

} // namespace

TraceFile::TraceFile(const TraceOptions& options, std::uint64_t origin, std::function<bool()> is_held_back)
    : output_(options.path), is_held_back_(std::move(is_held_back)), origin_(origin), limit_(options.limit),
      pending_(R"({"displayTimeUnit":"ns","traceEvents":[)"
               "\n"
               R"({"ph":"M","pid":0,"name":"process_name","args":{"name":"clgauge"}})") {
    size_ = pending_.size();
}

TraceFile::~TraceFile() {
    if (writer_.joinable()) {
        writer_.join();
    }
}

void TraceFile::add(std::string_view events, std::uint64_t count, std::optional<std::uint64_t> clock_error) {
    const std::lock_guard guard{mutex_};
    if (size_ + events.size() + room_for_closing > limit_) {
        is_full_ = true;
    }
    if (is_full_ || pending_.size() >= most_held_back) {
        dropped_ += count;
        return;
    }
    if (clock_error) {
        clock_errors_.add(*clock_error);
    }
    size_ += events.size();
    if (pending_.append(events).size() >= chunk_size) {
        write(false, false);
    }
}

void TraceFile::add_power(int process, const std::string& rail, std::uint64_t time, double watts) {
    if (time >= origin_ && std::isfinite(watts)) {
        EventText when;
        when.put(timestamp(time));
        add(fmt::format(",\n"
                        R"({{"ph":"C","cat":"power","name":{},"pid":{},"ts":{},"args":{{"W":{:.6g}}}}})",
                        json_string("power " + rail), process, when.take(), watts));
    }
}

void TraceFile::write(bool is_last, bool complete) {
    if (is_held_back_ && is_held_back_()) {
        return;
    }
    dropped_as_written_ = dropped_;
    std::string closing = fmt::format("\n"
                                      R"(],"otherData":{{"complete":{},"dropped":{},"reached_limit":{},"origin_ns":{})",
                                      complete, dropped_as_written_, is_full_.load(), origin_);
    if (!clock_errors_.empty()) {
        const Samples errors = clock_errors_.samples();
        closing += fmt::format(R"(,"clock_error_ns":{{"median":{:.0f},"max":{:.0f}}})", errors.median().as<double>(),
                               static_cast<double>(errors.max));
    }
    wait_for_writing();
    written_.swap(pending_);
    pending_.clear();
    if (!has_failed_) {
        // Another thread writes this chunk while the next is formatted, since each takes about half of the time.
        const auto task = std::make_shared<std::packaged_task<void()>>([this, closing, is_last] {
            if (!output_.is_stream()) {
                use_private_descriptors(); // The program may close all of its own at any moment.
            }
            output_.append(written_, closing + "}}\n", is_last);
        });
        writing_ = task->get_future();
        writer_ = thread_without_signals("clgauge trace", [task] { (*task)(); });
    }
}

void TraceFile::wait_for_writing() {
    try {
        if (writer_.joinable()) {
            writer_.join();
            writing_.get();
        }
    } catch (const Error& error) {
        print_error(error.what());
        has_failed_ = is_full_ = true;
    }
}

void TraceFile::flush() {
    const std::lock_guard guard{mutex_};
    if (!is_finished_ && (!pending_.empty() || dropped_ != dropped_as_written_)) {
        write(false, false);
    }
    wait_for_writing();
}

bool TraceFile::finish(bool complete) {
    const std::lock_guard guard{mutex_};
    write(true, complete);
    wait_for_writing();
    is_finished_ = is_full_ = true;
    return !has_failed_;
}

std::vector<std::string> TraceFile::remarks() const {
    const std::lock_guard guard{mutex_};
    std::vector<std::string> remarks;
    if (!clock_errors_.empty()) {
        const Samples errors = clock_errors_.samples();
        remarks.push_back(fmt::format("in the trace, device times are placed to within {} (the median; at worst {})",
                                      amount_text(std::round(errors.median().as<double>())),
                                      amount_text(static_cast<double>(errors.max))));
    }
    if (dropped_ != 0) {
        remarks.push_back(fmt::format("the trace lacks {}{}", counted(dropped_, "event"),
                                      is_full_ && !has_failed_ ? ": it stopped at its --trace-limit" : ""));
    }
    return remarks;
}

} // namespace clgauge::detail
