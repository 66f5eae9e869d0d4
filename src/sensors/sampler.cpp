// Schedules the reads of each rail, and adds them to its trace.
#include "sensors/sampler.hpp"

#include "os/signals.hpp"
#include "sensors/power_listener.hpp"

#include <clgauge/instruments/cpu_clock.hpp>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t tick = 2'000'000;             // Reads fall on multiples of this, so that rails share a wake-up.
constexpr std::uint64_t interval_per_read_cost = 100; // This keeps reading to 1% of a core.

std::chrono::steady_clock::time_point time_point_of(std::uint64_t time) {
    return std::chrono::steady_clock::time_point{Nanoseconds{time}};
}

std::uint64_t cpu_cost_of(Rail& rail) {
    Nanoseconds least = 1h;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const auto start = CpuClock::now();
        read_safely(rail);
        least = std::min(least, CpuClock::now() - start);
    }
    return static_cast<std::uint64_t>(least.count());
}

} // namespace

Sampler::Sampler(FoundRails rails) : rails_(std::move(rails)) {
    std::uint64_t cost = 0;
    for (const FoundRail& found : rails_) {
        Channel& channel = channels_.emplace_back(Channel{EnergyTrace{found.description}, {}});
        if (found.is_slow) {
            channel.lock.emplace(*found.description.period);
        } else if (found.rail != nullptr) {
            cost += cpu_cost_of(*found.rail);
        }
    }
    for (std::size_t i = 0; i < rails_.size(); ++i) {
        // A counter is read often, to time its changes. A power needs only to be caught once an update.
        const Rail::Description& description = rails_[i].description;
        const Nanoseconds wanted = description.quantity == Rail::Quantity::joules
                                       ? 0ms
                                       : std::min<Nanoseconds>(description.period.value_or(8ms) / 2, 20ms);
        channels_[i].interval =
            std::max({tick, static_cast<std::uint64_t>(wanted.count()), cost * interval_per_read_cost}) / tick * tick;
    }
    for (std::size_t i = 0; i < rails_.size(); ++i) {
        for (const std::uint64_t deadline = steady_ns_after(700ms);
             channels_[i].lock && !channels_[i].lock->is_decided() && steady_ns() < deadline;) {
            std::this_thread::sleep_until(time_point_of(std::min(channels_[i].lock->next_read(), deadline)));
            read(i);
        }
    }
}

void Sampler::notify_listeners(Channel& channel, const std::string& rail) {
    const std::vector<EnergyTrace::Point>& points = channel.trace.points();
    // A counter's first point is only where it stood at the start.
    if (points.size() < (channel.trace.is_counter() ? 2U : 1U) ||
        (channel.last_notified && points.back().time < channel.last_notified->time + 10'000'000)) {
        return;
    }
    const EnergyTrace::Point& now = points.back();
    if (const std::optional<EnergyTrace::Point> before = std::exchange(channel.last_notified, now);
        before && before->unknown == now.unknown) {
        PowerListener::notify_all(rail, before->time,
                                  (now.joules - before->joules) * 1e9 / static_cast<double>(now.time - before->time));
    }
}

void Sampler::read(std::size_t index) {
    Channel& channel = channels_[index];
    const std::uint64_t start = steady_ns();
    const Rail::Reading reading = read_safely(*rails_[index].rail);
    const std::uint64_t end = steady_ns();
    const std::optional<Observation> observation =
        channel.lock ? channel.lock->take(start, end, reading)
                     : Observation{start + (end - start) / 2, (end - start) / 2, reading};
    channel.next_read = channel.lock ? channel.lock->next_read() : (end / channel.interval + 1) * channel.interval;
    if (observation) {
        const std::lock_guard guard{mutex_};
        channel.trace.add(*observation);
        notify_listeners(channel, rails_[index].description.name);
    }
}

void Sampler::start(const std::vector<bool>& wanted) {
    stop();
    for (std::size_t i = 0; i < channels_.size(); ++i) {
        channels_[i].trace = EnergyTrace{rails_[i].description, rails_[i].source == "user",
                                         Nanoseconds{channels_[i].interval}, rails_[i].range};
        channels_[i].last_notified.reset();
        channels_[i].is_read = rails_[i].rail != nullptr && (wanted.empty() || wanted[i]);
        channels_[i].next_read = channels_[i].is_read ? 0 : never;
        if (channels_[i].lock) {
            channels_[i].lock->restart();
        } else if (channels_[i].is_read) {
            read(i); // The trace must begin before what is measured.
        }
    }
    stopping_ = false;
    started_ = steady_ns();
    thread_ = thread_without_signals("clgauge sampler", [this] { run(); });
}

void Sampler::run() {
    for (;;) {
        std::uint64_t wake = steady_ns_after(1s);
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            if (channels_[i].next_read <= steady_ns()) {
                read(i);
            }
            wake = std::min(wake, channels_[i].next_read);
        }
        std::unique_lock guard{mutex_};
        if (stop_asked_.wait_until(guard, time_point_of(wake), [&] { return stopping_; })) {
            return;
        }
    }
}

void Sampler::stop() {
    if (thread_.joinable()) {
        {
            const std::lock_guard guard{mutex_};
            stopping_ = true;
        }
        stop_asked_.notify_one();
        thread_.join();
    }
}

void Sampler::wait_for(std::uint64_t time) {
    const auto is_awaited = [&](const Channel& channel) {
        const std::vector<EnergyTrace::Point>& points = channel.trace.points();
        const Nanoseconds period =
            channel.trace.is_counter() ? channel.trace.period_or_guess() : Nanoseconds{channel.trace.lag()};
        const Nanoseconds timeout =
            channel.lock ? 400ms : 100ms + Nanoseconds{channel.interval} + std::min<Nanoseconds>(period, 2s);
        const bool has_reading = !points.empty() && (time == 0 || points.back().time >= time);
        return channel.is_read && !has_reading &&
               steady_ns() < std::max(time, started_) + static_cast<std::uint64_t>(timeout.count());
    };
    for (std::unique_lock guard{mutex_}; is_running() && std::any_of(channels_.begin(), channels_.end(), is_awaited);
         guard.lock()) {
        guard.unlock();
        std::this_thread::sleep_for(2ms);
    }
}

void Sampler::forget_before(std::uint64_t time) {
    const std::lock_guard guard{mutex_};
    for (Channel& channel : channels_) {
        channel.trace.forget_before(time);
    }
}

std::vector<EnergyTrace> Sampler::traces() const {
    const std::lock_guard guard{mutex_};
    std::vector<EnergyTrace> traces;
    traces.reserve(channels_.size());
    for (const Channel& channel : channels_) {
        traces.push_back(channel.trace);
    }
    return traces;
}

} // namespace clgauge::detail
