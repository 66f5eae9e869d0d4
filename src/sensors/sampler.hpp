// Reads rails from a background thread.
#pragma once

#include "sensors/step_lock.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace clgauge::detail {

class Sampler {
public:
    /// Takes a moment to learn what each read costs, and the phase of slow counters.
    explicit Sampler(FoundRails rails);
    ~Sampler() { stop(); }

    const FoundRails& rails() const { return rails_; }

    /// Begins new traces. Only the rails marked in `wanted` are read, or all if it is empty.
    void start(const std::vector<bool>& wanted = {});
    void stop();
    bool is_running() const { return thread_.joinable(); }

    /// Waits until each working rail has a reading from `time` or later, or times out. With 0, any reading will do.
    void wait_for(std::uint64_t time);
    void forget_before(std::uint64_t time);

    std::vector<EnergyTrace> traces() const;

private:
    struct Channel {
        EnergyTrace trace;
        std::optional<StepLock> lock;
        std::uint64_t interval = 0;
        std::uint64_t next_read = never;
        bool is_read = false;
        std::optional<EnergyTrace::Point> last_notified = {};
    };

    static void notify_listeners(Channel& channel, const std::string& rail);
    void read(std::size_t index);
    void run();

    FoundRails rails_;
    std::vector<Channel> channels_;
    mutable std::mutex mutex_; ///< It guards the traces and `stopping_`.
    std::condition_variable stop_asked_;
    bool stopping_ = false;
    std::uint64_t started_ = 0;
    std::thread thread_;
};

} // namespace clgauge::detail
