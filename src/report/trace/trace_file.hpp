// A timeline in the Trace Event format, which Perfetto opens. The file is always whole JSON. Any thread may add to it.
#pragma once

#include "instruments/durations.hpp"
#include "report/formats.hpp"
#include "report/trace/event_text.hpp"

#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace clgauge::detail {

class TraceFile {
public:
    /// Throws `Error`. Times count from `origin`, in steady ns. While `is_held_back` returns true, the events
    /// wait in memory and the file is left alone.
    TraceFile(const TraceOptions& options, std::uint64_t origin, std::function<bool()> is_held_back = {});
    ~TraceFile();

    /// Appends events, each with a comma before it. They are kept or dropped together.
    void add(std::string_view events, std::uint64_t count = 1, std::optional<std::uint64_t> clock_error = {});
    /// Once the file is full, a caller need not format its events, and only calls `count_dropped`.
    bool is_full() const { return is_full_.load(std::memory_order_relaxed); }
    void count_dropped(std::uint64_t count) { dropped_ += count; }

    void add_power(int process, const std::string& rail, std::uint64_t time, double watts);

    Microseconds timestamp(std::uint64_t time) const { return {time - std::min(time, origin_)}; }

    void flush();
    /// Returns false if the file could not be written. The error is already on stderr.
    bool finish(bool complete);

    /// Returns sentences that say what was dropped, and how well the clocks are aligned.
    std::vector<std::string> remarks() const;

private:
    void write(bool is_last, bool complete);
    void wait_for_writing();

    mutable std::mutex mutex_;
    OutputFile output_;
    std::function<bool()> is_held_back_;
    std::uint64_t origin_;
    std::uint64_t limit_;
    std::uint64_t size_ = 0;
    std::string pending_;
    std::atomic<bool> is_full_{false};
    std::atomic<std::uint64_t> dropped_{0};
    std::uint64_t dropped_as_written_ = 0;
    bool has_failed_ = false;
    bool is_finished_ = false;
    Durations clock_errors_;
    std::string written_;
    std::future<void> writing_;
    std::thread writer_;
};

} // namespace clgauge::detail
