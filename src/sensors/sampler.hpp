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
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;

    const FoundRails& rails() const { return rails_; }

    /// Begins new traces. Only the rails marked are read; by default all.
    void start(const std::vector<bool>& wanted = {});
    void stop();
    bool is_running() const { return thread_.joinable(); }

    /// Returns once each working rail has been heard from at or after `time`, or could have been. 0 is any time.
    void wait_for(std::uint64_t time);
    void forget_before(std::uint64_t time);

    /// One for each rail.
    std::vector<EnergyTrace> traces() const;

private:
    struct Channel {
        EnergyTrace trace;
        std::optional<StepLock> lock;
        std::uint64_t interval = 0;
        std::uint64_t next_read = never;
        bool is_read = false;
        std::optional<EnergyTrace::Point> told = {};
    };

    static void tell_listeners(Channel& channel, const std::string& rail);
    void read(std::size_t index);
    void run();

    FoundRails rails_;
    std::vector<Channel> channels_;
    mutable std::mutex mutex_; ///< for the traces, and `stopping_`
    std::condition_variable stop_asked_;
    bool stopping_ = false;
    std::uint64_t started_ = 0;
    std::thread thread_;
};

} // namespace clgauge::detail
