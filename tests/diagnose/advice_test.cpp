#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/compiler_log.hpp"
#include "diagnose/advice/gain.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clgauge::detail;

namespace {

/// Plays a program on a made-up device, on which timing costs nothing. A launch takes the host 5 µs, and the end of a
/// wait 2 µs. A transfer takes 10 µs, and 1 ns for each 10 bytes, or for each 50 pinned ones.
class PlayedProgram {
public:
    static constexpr std::uint64_t us = 1000;

    Step& call(StepKind kind, std::uint64_t ns, std::uint64_t object = 0, std::uint64_t bytes = 0) {
        Step step{kind};
        step.origin.number = static_cast<std::uint32_t>(steps.kept.size() + 1);
        step.origin.stack = static_cast<StackId>(index_of(kind) + 1);
        step.from = host_;
        step.to = host_ += ns;
        step.object = object;
        step.bytes = bytes;
        steps.places[step.origin.stack] = {clgauge::Site{"main", "made_up.c", index_of(kind) + 1, "", {}},
                                           index_of(kind)};
        return steps.kept.emplace_back(step);
    }

    Step& launch(std::uint64_t ns, std::uint16_t kernel = 1, std::uint32_t queue = 0) {
        Step& step = call(StepKind::launch, 5 * us);
        step.label = kernel;
        steps.launches.try_emplace(kernel, Steps::Launch{"k" + std::to_string(kernel), {1, {1 << 20}, {64}}});
        return run(step, std::max(host_, device_), ns, queue);
    }

    Step& transfer(StepKind kind, std::uint64_t bytes, std::uint64_t bytes_a_ns = 10) {
        const std::uint64_t start = std::max(host_, device_);
        Step& step = call(kind, start - host_ + 10 * us + bytes / bytes_a_ns, 0, bytes);
        step.blocks = true;
        step.origin.marks = call_mark::is_contiguous;
        return run(step, start, step.to - start, 0);
    }

    Step& finish(std::uint32_t queue = 0) {
        Step& step = call(StepKind::wait, std::max(host_, device_ + 2 * us) - host_);
        step.queue = queue;
        return step;
    }

    void work(std::uint64_t ns) { host_ += ns; }
    double time() const { return static_cast<double>(std::max(host_, device_) - beginning); }

    ProcessRuns runs() const {
        DeviceCosts costs;
        costs.launches.launch = 5 * us;
        costs.launches.empty_event = us;
        costs.transfers = {{10e9, 50e9, 10 * us, 3 * us}, {10e9, 50e9, 10 * us, 3 * us}, 3 * us, 0};
        return {std::make_shared<Steps>(steps), steps.kept.size(), time(), {}, {}, "GPU", costs};
    }

    Steps steps;

private:
    static constexpr std::uint64_t beginning = 1'000'000;

    Step& run(Step& step, std::uint64_t start, std::uint64_t ns, std::uint32_t queue) {
        step.queue = queue;
        step.start = start;
        step.end = device_ = start + ns;
        steps.is_in_order.try_emplace(queue, true);
        return step;
    }

    std::uint64_t host_ = beginning;
    std::uint64_t device_ = 0;
};

constexpr std::uint64_t microsecond = PlayedProgram::us;

template <typename Repeat>
PlayedProgram played(Repeat repeat, int repeats = 100) {
    PlayedProgram program;
    for (int i = 0; i < repeats; ++i) {
        repeat(program, i);
    }
    program.transfer(StepKind::read, 4);
    return program;
}

std::vector<std::string> rules_in(const ProcessRuns& runs) {
    std::vector<std::string> rules;
    for (const Advice& advice : advice_from(runs).advice) {
        rules.push_back(advice.rule);
    }
    return rules;
}

double all_savings_in(const ProcessRuns& runs) {
    double ns = 0;
    for (const Advice& advice : advice_from(runs).advice) {
        ns += static_cast<double>(advice.saving.value().ns);
    }
    return ns;
}

using Rules = std::vector<std::string>;

Progress steady_progress(std::uint64_t start_up, std::uint64_t ns_a_call, std::uint64_t served = 0) {
    Progress progress{1000, 1000, start_up + 1000 * ns_a_call, 0, served, 1, 10, {}};
    for (std::uint64_t call = 0; call < 1000; call += 10) {
        progress.times.push_back(start_up + call * ns_a_call);
    }
    return progress;
}

} // namespace

TEST_CASE("a replay of random programs takes as long as they did") {
    std::mt19937 random{7};
    for (int seed = 0; seed < 50; ++seed) {
        const PlayedProgram program = played([&](PlayedProgram& p, int) {
            p.launch(microsecond + random() % (40 * microsecond));
            switch (random() % 4) {
            case 0:
                return p.work(random() % (30 * microsecond));
            case 1:
                return void(p.transfer(StepKind::write, random() % 1'000'000));
            case 2:
                return void(p.finish());
            default:
                return;
            }
        });
        const ProcessRuns runs = program.runs();
        CHECK(replayed_time(model_of(*runs.steps, runs.costs, {})).run == Approx(program.time()).epsilon(0.002));
    }
}

TEST_CASE("a needless wait saves what the program without it saves") {
    const PlayedProgram wasteful = played([](PlayedProgram& p, int) { p.launch(20 * microsecond), p.finish(); });
    const PlayedProgram mended = played([](PlayedProgram& p, int) { p.launch(20 * microsecond); });
    const std::vector<Advice> advice = advice_from(wasteful.runs()).advice;
    REQUIRE(rules_in(wasteful.runs()) == Rules{"needless_wait"});
    CHECK(advice[0].count == 99);
    CHECK(advice[0].sites.at(0).line == index_of(StepKind::wait) + 1);
    CHECK(all_savings_in(wasteful.runs()) == Approx(wasteful.time() - mended.time()).epsilon(0.01));
    CHECK(rules_in(mended.runs()).empty());
}

TEST_CASE("a wait is needed for data, for stamps, for another queue, and where memory is shared") {
    const auto finds_wait = [](const auto& repeat) {
        const Rules rules = rules_in(played(repeat).runs());
        return std::count(rules.begin(), rules.end(), "needless_wait") != 0;
    };
    constexpr std::uint64_t ns = 20 * microsecond;
    CHECK(finds_wait([](PlayedProgram& p, int) { p.launch(ns), p.finish(); }));
    for (const StepKind kind : {StepKind::read, StepKind::write, StepKind::map, StepKind::migrate}) {
        CHECK(!finds_wait([&](PlayedProgram& p, int) { p.launch(ns), p.launch(ns).kind = kind, p.finish(); }));
    }
    CHECK(!finds_wait(
        [](PlayedProgram& p, int) { p.launch(ns).origin.marks = call_mark::follows_stamp_query, p.finish(); }));
    CHECK(!finds_wait(
        [](PlayedProgram& p, int i) { p.launch(ns, 1, i % 2 == 0 ? 0 : 1), p.finish(i % 2 == 0 ? 0 : 1); }));
    CHECK(!finds_wait([](PlayedProgram& p, int) { p.launch(ns), p.finish(), p.steps.is_in_order[0] = false; }));
    CHECK(!finds_wait([](PlayedProgram& p, int) { p.launch(ns), p.finish(), p.steps.shares_memory = true; }));
    CHECK(!finds_wait([](PlayedProgram& p, int) { p.launch(10 * ns), p.finish(), p.work(10 * ns); }));
}

TEST_CASE("a wait stays whatever happens on other queues and threads") {
    constexpr std::uint64_t ns = 20 * microsecond;
    const auto needless = [](const auto& repeat) {
        const std::vector<Advice> all = advice_from(played(repeat).runs()).advice;
        const auto found =
            std::find_if(all.begin(), all.end(), [](auto& each) { return each.rule == "needless_wait"; });
        return found != all.end() ? found->count : 0;
    };
    SECTION("a blocking read ends no other queue's read") {
        CHECK(needless([](PlayedProgram& p, int) {
                  p.launch(ns, 1, 1).kind = StepKind::read, p.transfer(StepKind::read, 4);
                  p.launch(ns, 1, 1), p.finish(1), p.launch(ns, 1, 1), p.finish(1);
              }) == 0);
    }
    SECTION("a producer and a consumer hold each other back") {
        CHECK(needless([](PlayedProgram& p, int) { p.finish(0), p.launch(ns), p.finish(1), p.launch(ns, 1, 1); }) == 0);
    }
    SECTION("of a queue's two waits, the one before another queue's command stays") {
        CHECK(needless([](PlayedProgram& p, int) {
                  p.launch(ns), p.finish(), p.launch(ns), p.finish(), p.launch(ns, 1, 1), p.finish(1);
              }) == 100);
    }
    SECTION("threads that take turns get the reason") {
        const PlayedProgram program = played([](PlayedProgram& p, int i) {
            const auto thread = static_cast<std::uint32_t>(i / 5 % 2);
            p.launch(ns, 1, thread).thread = thread, p.finish(thread).thread = thread;
        });
        CHECK(rules_in(program.runs()).empty());
        CHECK(advice_from(program.runs()).infos.at(0).find("threads enqueue side by side") != std::string::npos);
    }
}

TEST_CASE("time that the host saves behind a busy device is no saving") {
    const auto churn = [](std::uint64_t kernel_ns) {
        return played([=](PlayedProgram& p, int) {
            p.call(StepKind::allocate, 30 * microsecond, 1, 64), p.launch(kernel_ns), p.call(StepKind::release, 0, 1);
        });
    };
    CHECK(rules_in(churn(10 * microsecond).runs()) == Rules{"buffer_churn"});
    CHECK(rules_in(churn(100 * microsecond).runs()).empty());
}

TEST_CASE("advice under 2% is left out") {
    const auto with_work = [](std::uint64_t ns) {
        return played([=](PlayedProgram& p, int) { p.call(StepKind::build, 100 * microsecond, 1), p.work(ns); }).runs();
    };
    CHECK(rules_in(with_work(4500 * microsecond)) == Rules{"repeated_build"});
    CHECK(rules_in(with_work(5500 * microsecond)).empty());
}

TEST_CASE("savings that overlap count once, and the greater comes first") {
    const PlayedProgram wasteful =
        played([](PlayedProgram& p, int) { p.transfer(StepKind::write, 10'000'000), p.launch(50 * microsecond); });
    ProcessRuns runs = wasteful.runs();
    CHECK(experiments_for(runs) == std::set{Experiment::inspection});
    CHECK(rules_in(runs) == Rules{"pageable_transfers"});
    CHECK(all_savings_in(runs) == Approx(80'000 * microsecond));
    PlayedProgram of_opencv = wasteful;
    of_opencv.steps.places.at(wasteful.steps.kept.front().origin.stack).is_in_opencv = true;
    CHECK(rules_in(of_opencv.runs()).empty());

    Steps inspected;
    inspected.transfers[{index_of(StepKind::write), 10'000'000}] = {100, 0, 90, 0};
    runs.inspected = std::make_shared<Steps>(inspected);
    const PlayedProgram mended = played([](PlayedProgram& p, int i) {
        i % 10 == 0 ? void(p.transfer(StepKind::write, 10'000'000, 50)) : void();
        p.launch(50 * microsecond);
    });
    CHECK(rules_in(runs) == Rules{"repeated_upload", "pageable_transfers"});
    CHECK(all_savings_in(runs) == Approx(wasteful.time() - mended.time()).epsilon(0.01));
    CHECK(rules_in(mended.runs()).empty());

    // Pinning all would save more than dropping 60, but each of those still saves its whole 1,010 µs.
    inspected.transfers.begin()->second.held_already = 60;
    runs.inspected = std::make_shared<Steps>(inspected);
    const Advice first = advice_from(runs).advice.at(0);
    CHECK(first.rule == "repeated_upload");
    CHECK(static_cast<double>(first.saving.value().ns) == Approx(60'600 * microsecond).epsilon(0.01));
}

TEST_CASE("short launches of one kernel become one, and those of several one a round") {
    const auto count_of = [](int kernels) {
        const auto repeat = [=](PlayedProgram& p, int i) {
            p.launch(2 * microsecond, static_cast<std::uint16_t>(1 + i % kernels));
        };
        const Advice advice = advice_from(played(repeat).runs()).advice.at(0);
        return advice.rule == "launch_bound" ? advice.count : 0;
    };
    CHECK(count_of(1) == 99);
    CHECK(count_of(4) == 75);
}

TEST_CASE("a small read on its own is no waste, but a small write before a launch is") {
    const auto around = [](StepKind kind) {
        return rules_in(played([=](PlayedProgram& p, int) { p.transfer(kind, 8), p.launch(20 * microsecond); }).runs());
    };
    CHECK(around(StepKind::read).empty());
    CHECK(around(StepKind::write) == Rules{"small_transfers"});
}

TEST_CASE("a narrow grid and a spill are named with no saving, but not in a kernel that hardly counts") {
    const auto rules_with = [](std::uint64_t host_ns, const Shape& shape, const clgauge::KernelResources& resources,
                               const char* type = "GPU") {
        PlayedProgram program = played([=](PlayedProgram& p, int) { p.launch(100 * microsecond), p.work(host_ns); });
        program.steps.launches[1].shape = shape;
        ProcessRuns runs = program.runs();
        runs.kernels[{"k1", shape}] = resources;
        runs.device_type = type;
        const std::vector<Advice> advice = advice_from(runs).advice;
        CHECK((advice.empty() || !advice[0].saving));
        return rules_in(runs);
    };
    const Shape wide{1, {1 << 20}, {64}};
    const clgauge::KernelResources plain{32, 132, 40, 0, 0, 0};
    CHECK(rules_with(0, wide, plain).empty());
    CHECK(rules_with(0, {1, {256}, {64}}, plain) == Rules{"small_grid"});
    CHECK(rules_with(0, {1, {1 << 20}, {4}}, plain) == Rules{"small_grid"});
    CHECK(rules_with(0, {1, {1 << 20}, {4}}, plain, "CPU").empty());
    CHECK(rules_with(0, wide, {32, 132, 32, 460, 200, 0}) == Rules{"register_spill"});
    CHECK(rules_with(200 * microsecond, {1, {256}, {64}}, {32, 132, 32, 460, 200, 0}).empty());
}

TEST_CASE("a gain leaves out the start-up, and a stall in one run") {
    std::vector plain{steady_progress(100, 50), steady_progress(900'000, 50), steady_progress(5000, 50)};
    const std::vector changed{steady_progress(70'000, 30), steady_progress(1, 30)};
    CHECK(gain_of(plain, changed).value().ns == Approx(20'000));
    CHECK(gain_of(plain, changed).value().margin == Approx(0).margin(1e-6));
    plain[0].end_of_work += 90'000;
    CHECK(gain_of(plain, changed).value().ns == Approx(20'000));
    // The totals are 140, 50 and 50 µs, so the pooled variance is 1,800, and t is 3.18 with 3 degrees of freedom.
    CHECK(gain_of(plain, changed).value().margin == Approx(3.18 * std::sqrt(1800e6 * (1 / 3.0 + 1 / 2.0))));
    CHECK(!gain_of(plain, {changed[0]}));
    plain[1].calls = 1100;
    CHECK(!gain_of(plain, changed));
}

TEST_CASE("a what-if replaces the estimate, refutes it, or leaves it where it served too few") {
    const auto advice_with = [](std::uint64_t ns_a_call, std::uint64_t served) {
        ProcessRuns runs = played([](PlayedProgram& p, int) {
                               p.call(StepKind::allocate, 30 * microsecond, 1, 64), p.launch(10 * microsecond),
                                   p.call(StepKind::release, 0, 1);
                           }).runs();
        CHECK(experiments_for(runs) == std::set{Experiment::buffer_pool});
        runs.progress[Experiment::plain].assign(2, steady_progress(1, 3500));
        runs.progress[Experiment::buffer_pool].assign(2, steady_progress(1, ns_a_call, served));
        return advice_from(runs).advice;
    };
    const Advice::Saving measured = advice_with(3000, 99).at(0).saving.value();
    CHECK((measured.ns == 500'000 && measured.margin_ns == 0U));
    CHECK(advice_with(3490, 99).empty());
    CHECK(!advice_with(3490, 10).at(0).saving.value().margin_ns);
}

TEST_CASE("a compiler's log gives each kernel its own registers and spills") {
    const std::string log = "ptxas info    : Compiling entry function 'blur_rows' for 'sm_90'\n"
                            "ptxas info    : Function properties for blur_rows\n"
                            "ptxas         .     232 bytes stack frame, 460 bytes spill stores, 452 bytes spill loads\n"
                            "ptxas info    : Used 32 registers, used 0 barriers\n"
                            "ptxas info    : Function properties for blur\n"
                            "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                            "ptxas info    : Used 8 registers\n";
    const auto facts_of = [&](const std::string& text, const char* kernel) {
        clgauge::KernelResources resources;
        add_logged_resources(resources, text, kernel);
        return std::vector{resources.registers, resources.spilled_bytes, resources.private_bytes};
    };
    using Facts = std::vector<std::optional<std::uint64_t>>;
    CHECK(facts_of(log, "blur_rows") == Facts{32, 460, 232});
    CHECK(facts_of(log, "blur") == Facts{8, 0, 0});
    CHECK(facts_of(log, "rows") == Facts(3));
    for (std::size_t size = 0; size < log.size(); ++size) {
        CHECK(facts_of(log.substr(0, size), "blur_rows")[1].value_or(460) == 460);
    }
}
