#include "instruments/frame_timer/frame_log.hpp"
#include "support/catch.hpp"

#include <clgauge/core.hpp>

#include <random>
#include <thread>

using namespace clgauge;
using namespace clgauge::detail;
using namespace std::chrono_literals;

namespace {

struct Pipeline {
    explicit Pipeline(const Settings& settings = {}) : log(settings) {}

    const RegionName& name_of(const std::string& path) {
        return names.try_emplace(path, RegionName{names.size(), path}).first->second;
    }

    void host(const std::string& stage, std::uint64_t frame, std::uint64_t from, std::uint64_t to) {
        log.region({&name_of(stage), 1, frame, stage.find('/') == std::string::npos, false, from, to});
    }

    void device(const std::string& stage, std::uint64_t frame, std::uint64_t enqueued, std::uint64_t start,
                std::uint64_t end) {
        CommandLabel label;
        label.region = &name_of(stage);
        log.enqueued(frame);
        log.command({&label, 1, frame, true, enqueued, enqueued + 1, Execution{start, end, end - start, 0}});
    }

    std::map<std::string, RegionName> names;
    FrameLog log;
};

/// Each word is what follows one launch of the kernel `k`: its size as a digit, `w` for an upload and `r` for a
/// download.
MeasurementsMap keys_of_launches(const std::string& marker, const std::vector<std::string>& cycle,
                                 std::size_t launches) {
    Settings settings;
    settings.frame_kernel = marker;
    settings.last_stage = "[read]";
    FrameLog log{settings};
    for (std::uint64_t launch = 0; launch < launches; ++launch) {
        for (const char letter : cycle[launch % cycle.size()]) {
            CommandLabel label;
            label.index = letter == 'w' ? 1 : letter == 'r' ? 2 : 0;
            label.name = std::array{"k", "[write]", "[read]"}[label.index];
            label.kind = std::array{CommandKind::kernel, CommandKind::write, CommandKind::read}[label.index];
            label.shape = {1, {static_cast<std::uint64_t>(letter)}, {}};
            const std::uint64_t t = 100 * (launch + 1);
            log.command({&label, 1, launch, false, t, t + 1, Execution{t + 2, t + 3, 1, 0}});
        }
    }
    return log.keys();
}

} // namespace

TEST_CASE("launches that come in groups are not taken for frames, unless the user says that they are") {
    const std::vector<std::vector<std::string>> cycles{
        {"w4", "1", "1r"}, {"w4", "4", "4r"}, {"w4r", "w1r", "w1r"}, {"4", "4", "4r"}};
    for (const auto& cycle : cycles) {
        for (const std::size_t launches : {9U, 90U}) {
            CAPTURE(cycle, launches);
            CHECK(contains(error_of([&] { keys_of_launches("k", cycle, launches).at("latency"); }),
                           "--frame-kernel=k:3"));
            CHECK(keys_of_launches("k:1", cycle, launches).find("latency") != nullptr);
        }
    }
}

TEST_CASE("frames with an input or a result of their own are frames, however regularly they differ") {
    CHECK(keys_of_launches("k", {"w4r", "w4", "w4r"}, 90).at("[lost]").max() == 30);
    CHECK(keys_of_launches("k", {"w4r", "4r", "4r"}, 90).find("latency") != nullptr);
    CHECK(keys_of_launches("k", {"w1r", "w2r", "w1r", "w3r", "w5r", "w2r", "w7r", "w1r"}, 8).find("latency") !=
          nullptr);
}

TEST_CASE("a frame's stages have host, device and waiting time, in whatever order its events come") {
    Settings settings;
    settings.deadline = 1049ns;
    Pipeline pipeline{settings};
    std::vector<std::function<void()>> events;
    for (std::uint64_t frame = 0; frame < 100; ++frame) {
        const std::uint64_t t = 1000 + 100 * frame; // ten are in flight at once
        events.emplace_back([=, &pipeline] { pipeline.host("a", frame, t, t + 20); });
        events.emplace_back([=, &pipeline] { pipeline.host("a/inner", frame, t + 5, t + 15); });
        events.emplace_back([=, &pipeline] { pipeline.device("a/inner", frame, t + 10, t + 300, t + 350); });
        events.emplace_back([=, &pipeline] { pipeline.host("b", frame, t + 400, t + 430); });
        events.emplace_back([=, &pipeline] { pipeline.device("b", frame, t + 410, t + 900, t + 1000 + frame); });
    }
    std::shuffle(events.begin(), events.end(), std::mt19937{GENERATE(1U, 2U, 3U)});
    std::for_each(events.begin(), events.end(), [](const auto& event) { event(); });
    const MeasurementsMap map = pipeline.log.keys();
    CHECK(map.at("latency").raw().front() == 1000);
    CHECK(map.at("latency").max() == 1099);
    CHECK(map.at("[missed]").max() == 50);
    CHECK(map.at("[lost]").max() == 0);
    CHECK(map.at("[rate]").mean() == Approx(1e9 / 101));
    CHECK(map.at("a").mean() == 20);
    CHECK(map.at("a [device]").mean() == 50);
    CHECK(map.at("a/inner [waiting]").mean() == 5 + 290);
    CHECK(map.at("b [waiting]").mean() == 50 + 490);
    CHECK(map.at("b").details().order == 2U);
}

TEST_CASE("the slowest frames are kept, each with the time of a stage that grew the most") {
    Pipeline pipeline;
    for (std::uint64_t frame = 0; frame < 100; ++frame) {
        const std::uint64_t t = 1000 + 10'000 * frame;
        const std::uint64_t kernel_end = t + (frame == 70 ? 1100 : 100);
        const std::uint64_t show = kernel_end + (frame == 30 ? 710 : 10);
        const std::uint64_t end = show + (frame == 50 ? 2400 : 2000);
        pipeline.host("a", frame, t, kernel_end + 5); // It waits for its inner stage's kernel.
        pipeline.host("a/inner", frame, t, t + 15);
        pipeline.device("a/inner", frame, t + 10, t + 20, kernel_end);
        pipeline.host("show", frame, show, end);
        if (frame == 90) {
            pipeline.host("save", frame, end, end + 200);
        }
    }
    const std::vector<SlowFrame> frames = pipeline.log.keys().at("latency").details().slowest_frames;
    REQUIRE(frames.size() == 10);
    using Cause = std::tuple<std::uint64_t, std::string, Subject, std::uint64_t, std::uint64_t>;
    const auto cause = [&](std::size_t i) {
        return Cause{frames[i].id, frames[i].stage, frames[i].part, frames[i].stage_ns, frames[i].usual_ns};
    };
    CHECK(cause(0) == Cause{70, "a/inner", Subject::stage_device, 1080, 80});
    CHECK(cause(1) == Cause{30, "show", Subject::stage_waiting, 705, 5});
    CHECK(cause(2) == Cause{50, "show", Subject::stage_host, 2400, 2000});
    CHECK(cause(3) == Cause{90, "save", Subject::stage_host, 200, 0});
    CHECK(frames[4].stage.empty());
    CHECK(frames[0].begin_ns == 700'000);
    CHECK(frames[0].latency_ns == 3110);
}

TEST_CASE("alternative and optional stages lose no frame, and frames cut by the window are left out") {
    Pipeline pipeline;
    for (std::uint64_t frame = 0; frame < 100; ++frame) {
        const std::uint64_t t = 1000 + 100 * frame;
        if (frame > 1) {
            pipeline.host("capture", frame, t, t + 10);
        }
        if (frame % 10 == 5) {
            pipeline.host("calibrate", frame, t + 10, t + 20);
        }
        if (frame < 97 && frame != 50) {
            pipeline.host(frame < 30 ? "on_cpu" : "on_gpu", frame, t + 20, t + 60);
        }
    }
    const MeasurementsMap map = pipeline.log.keys();
    CHECK(map.at("latency").count() == 100 - 2 - 3 - 1);
    CHECK(map.at("latency").min() == 60);
    CHECK(map.at("[lost]").max() == 1);
    CHECK(map.unmeasured().at("latency").count == 3);
}

TEST_CASE("a frame whose command has no time gives no latency, and ids that are stamps are not taken for losses") {
    Pipeline pipeline;
    for (std::uint64_t frame = 1'000'000; frame <= 3'000'000; frame += 1'000'000) {
        pipeline.host("a", frame, frame, frame + 7);
    }
    pipeline.log.enqueued(2'000'000);
    const MeasurementsMap map = pipeline.log.keys();
    CHECK(map.at("latency").count() == 2);
    CHECK(map.unmeasured().at("latency").count == 1);
    CHECK(map.at("[lost]").max() == 0);
}

TEST_CASE("a window cuts a deep pipeline at both ends, and a stage that dies loses its frames") {
    const bool dies = GENERATE(false, true);
    Pipeline pipeline;
    pipeline.log.set_cut(!dies);
    for (std::uint64_t frame = 0; frame < 200; ++frame) {
        const std::uint64_t t = 1000 + 100 * frame;
        if (dies || (frame >= 10 && frame != 198)) {
            pipeline.host("grab", frame, t, t + 10);
        }
        if (dies ? frame < 30 : frame < 190 && frame != 187) {
            pipeline.host("show", frame, t + 990, t + 1000);
        }
    }
    const MeasurementsMap map = pipeline.log.keys();
    CHECK(map.at("latency").min() == 1000);
    CHECK(map.at("[lost]").max() == (dies ? 130 : 0));
}

TEST_CASE("host work between two commands is no waiting, and ids that wrap give no latency") {
    Pipeline pipeline;
    pipeline.host("a", 0, 100, 9000);
    pipeline.device("a", 0, 100, 105, 200);
    pipeline.device("a", 0, 8000, 8007, 8100);
    CHECK(pipeline.log.keys().at("a [waiting]").max() == 5 + 7);
    for (std::uint64_t frame = 1; frame < 600; ++frame) {
        pipeline.host("a", frame % 256, 10'000 * frame, 10'000 * frame + 50);
    }
    CHECK(contains(error_of([&] { pipeline.log.keys().at("latency"); }), "used again"));
}

TEST_CASE("frames past those that are held keep exact counts and their worst latency") {
    Pipeline pipeline;
    constexpr std::uint64_t frames = FrameLog::held_limit + 5000;
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        pipeline.host("a", frame, 100 * frame + 1, 100 * frame + (frame == 1234 ? 91 : 51));
    }
    const Measurement latency = pipeline.log.keys().at("latency");
    CHECK(latency.sum() == 50 * frames + 40);
    CHECK(latency.median().as<double>() == Approx(50).epsilon(0.01));
    const Series& series = latency.details().series;
    CHECK(series.size() <= 1024);
    CHECK(std::count_if(series.begin(), series.end(), [](const auto& point) { return point.second == 90; }) == 1);
}

TEST_CASE("a cycle counter is unwrapped, scaled, and doubted when it could have wrapped unseen") {
    std::uint64_t counter = 0xFFFF'FF00;
    WallClock<CycleClock> core{{[&] { return counter; }, 32, 500e6, 2}, "EVE"};
    core.start();
    counter = 0x100;
    core.stop();
    CHECK(core.measurements().at("EVE time").max() == 512 * 2 * 2);

    core.start();
    counter = 10;
    core.stop();
    CHECK(contains(error_of([&] { core.measurements().at("EVE time"); }), "backwards"));

    WallClock<CycleClock> narrow{{[&] { return counter; }, 16, 1e9}, "DSP"};
    narrow.start();
    std::this_thread::sleep_for(1ms);
    narrow.stop();
    CHECK(contains(error_of([&] { narrow.measurements().at("DSP time"); }), "wrapped"));
    CHECK(contains(error_of([&] { CycleClock([&] { return counter; }, 65, 1e9); }), "1 to 64 bits"));
}
