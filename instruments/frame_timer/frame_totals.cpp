#include "instruments/frame_timer/frame_totals.hpp"

namespace clgauge::detail {
namespace {

constexpr std::size_t most_marks = 1024;

void mark(FrameTotals& totals, std::uint64_t begin, std::uint64_t latency) {
    auto& [times, stride] = totals.marks;
    if (totals.whole % stride == 0 && times.size() == most_marks) {
        for (std::size_t i = 0; i < most_marks / 2; ++i) {
            times[i] = times[2 * i];
            totals.worst[i] = {totals.worst[2 * i].first,
                               std::max(totals.worst[2 * i].second, totals.worst[2 * i + 1].second)};
        }
        times.resize(most_marks / 2);
        totals.worst.resize(most_marks / 2);
        stride *= 2;
    }
    if (totals.whole % stride == 0) {
        times.push_back(totals.last_end);
        totals.worst.emplace_back(begin, 0);
    }
    totals.worst.back().second = std::max(totals.worst.back().second, latency);
}

Measurement described(Measurement measurement, Subject subject, const std::string& name = {}) {
    measurement.details().subject = subject;
    measurement.details().name = name;
    return measurement;
}

std::vector<SlowFrame> slowest_frames_in(const FrameTotals& totals, const std::vector<std::string>& names) {
    std::map<std::pair<std::size_t, Subject>, std::uint64_t> usual_times;
    const auto usual_time = [&](const SlowestFrames::Part& part) {
        const auto [known, is_new] = usual_times.try_emplace({part.stage, part.subject});
        if (is_new) {
            const FrameTotals::Stage& stage = totals.stages[part.stage];
            const Durations& other = part.subject == Subject::stage_device ? stage.device : stage.waiting;
            const Samples samples = (part.subject == Subject::stage_host ? stage.host : other).samples();
            known->second = 2 * samples.count >= totals.whole ? samples.median().as<std::uint64_t>() : 0;
        }
        return known->second;
    };
    return totals.slowest.explained(names, totals.worst.front().first, usual_time);
}

} // namespace

void FrameTotals::add(const Frame& frame, const Nesting& nesting, std::optional<Nanoseconds> deadline) {
    const std::uint64_t begin = frame.begin();
    const std::uint64_t end = frame.end();
    if (std::exchange(iteration, frame.iteration) == frame.iteration) {
        ++steps;
        steps_ns += end - std::min(end, last_end);
    }
    last_end = std::max(last_end, end);
    mark(*this, begin, end - begin);
    ++whole;
    missed += deadline && Nanoseconds{end - begin} > *deadline ? 1U : 0U;
    latencies.add(end - begin);
    stages.resize(nesting.size());
    std::vector<SlowestFrames::Part>* const parts = slowest.admit(frame.id, begin, end - begin);
    for (const Frame::Stage& stage : frame.stages) {
        Stage& totals = stages[stage.index];
        std::uint64_t device = 0;
        for (const Frame::Stage& inner : frame.stages) {
            if ((nesting[stage.index] >> inner.index & 1U) != 0 && !inner.device.empty()) {
                device += inner.device.ns;
                totals.has_commands = true;
            }
        }
        if (!stage.host.empty()) {
            totals.host.add(stage.host.ns);
        }
        totals.device.add(device);
        const std::uint64_t waiting = frame.waiting_of(stage);
        totals.waiting.add(waiting);
        totals.offsets += static_cast<double>(stage.begin() - begin);
        if (parts != nullptr) {
            parts->insert(parts->end(), {{stage.index, Subject::stage_host, stage.host.ns},
                                         {stage.index, Subject::stage_device, device},
                                         {stage.index, Subject::stage_waiting, waiting}});
        }
    }
}

void FrameTotals::add_keys(MeasurementsMap& map, const std::vector<std::string>& names,
                           std::optional<Nanoseconds> deadline) const {
    Measurement latency = described({latencies.samples(), "ns", Measurement::Kind::per_launch}, Subject::frame_latency);
    for (const auto& [begin, ns] : worst) {
        latency.details().series.emplace_back(static_cast<double>(begin - std::min(begin, worst.front().first)) / 1e9,
                                              static_cast<double>(ns));
    }
    std::sort(latency.details().series.begin(), latency.details().series.end());
    latency.details().slowest_frames = slowest_frames_in(*this, names);
    if (deadline) {
        latency.details().deadline = static_cast<std::uint64_t>(deadline->count());
        map.add("[missed]", described({missed, "count", Measurement::Kind::level}, Subject::frames_missed));
    }
    map.add("latency", std::move(latency));
    if (steps_ns != 0) {
        const double per_second = static_cast<double>(steps) * 1e9 / static_cast<double>(steps_ns);
        Measurement rate = described({per_second, "frames/s", Measurement::Kind::level}, Subject::frame_rate);
        rate.details().more_is_better = true;
        map.add("[rate]", std::move(rate));
    }
    std::multimap<double, std::size_t> by_offset;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (!stages[i].waiting.empty()) {
            by_offset.emplace(stages[i].offsets / static_cast<double>(stages[i].waiting.samples().count), i);
        }
    }
    std::uint32_t order = 0;
    for (const auto& entry : by_offset) {
        const std::string& name = names[entry.second];
        const Stage& stage = stages[entry.second];
        const auto add_times = [&](const std::string& key, const Durations& times, Subject subject) {
            Measurement measurement = described({times.samples(), "ns", Measurement::Kind::per_launch}, subject, name);
            measurement.details().order = order;
            map.add(key, std::move(measurement));
        };
        if (!stage.host.empty()) {
            const bool is_taken =
                name == "latency" || name == "[rate]" || name == "[lost]" || name == "[missed]" || name == "[energy]";
            add_times(is_taken ? name + " [host]" : name, stage.host, Subject::stage_host);
        }
        if (stage.has_commands) {
            add_times(name + " [device]", stage.device, Subject::stage_device);
        }
        add_times(name + " [waiting]", stage.waiting, Subject::stage_waiting);
        ++order;
    }
}

} // namespace clgauge::detail
