// Tests finding the loop, on made-up commands that pass through a real trail.
#include "diagnose/loop.hpp"
#include "record/trail.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clgauge::detail;

namespace {

/// Each letter of a pattern is a command of 1 µs: `w` writes, `r` reads, `m` maps, and any other launches a kernel.
class MadeUpProgram {
public:
    std::uint64_t now = 1'000'000;
    std::uint64_t gap = 1000; ///< The device idles so long after each command.
    std::uint64_t ns = 1000;
    std::uint64_t shape = 1;
    std::uint64_t sample = 1;
    bool is_ahead = false;  ///< The host has enqueued everything at the start.
    std::mt19937 random{7}; // NOLINT(cert-msc*,bugprone-random-generator-seed)

    MadeUpProgram& run(const std::string& pattern, std::uint64_t repeats = 1, std::size_t queue = 0) {
        for (; repeats > 0; --repeats) {
            for (const char letter : pattern) {
                add(letter, queue);
            }
        }
        return *this;
    }

    /// Runs one kernel, and books it in batches as a lane does.
    MadeUpProgram& run_batches(char letter, std::uint64_t batches) {
        for (std::vector<ledger::Interval> batch(2000); batches > 0; --batches) {
            for (ledger::Interval& interval : batch) {
                interval = {now + device_ahead, now + device_ahead + 1000};
                now += 1000 + gap;
            }
            writers_[0].add(ledger_, tally_of(letter, 0), batch.data(), batch.data() + batch.size(),
                            batch[0].start - device_ahead);
        }
        return *this;
    }

    std::optional<Loop> found(const Steps* steps = nullptr) const {
        return find_loop(*read_history(ledger_.block()), 0, steps);
    }
    Loop loop() const {
        const std::optional<Loop> known = found();
        REQUIRE(known);
        return known.value_or(Loop{});
    }

private:
    static constexpr std::uint64_t device_ahead = 1'000'000'000'000;

    ledger::Tally& tally_of(char letter, std::size_t queue) {
        const CommandKind kind = letter == 'w'   ? CommandKind::write
                                 : letter == 'r' ? CommandKind::read
                                 : letter == 'm' ? CommandKind::map
                                                 : CommandKind::kernel;
        ledger::Tally*& tally = tallies_[{letter, queue, shape}];
        if (tally == nullptr) {
            const KernelIdentity& kernel = kernels_[letter] = {std::string{letter}, {}, 1};
            tally = ledger_.add_tally(
                {kind, kind == CommandKind::kernel ? &kernel : nullptr, nullptr, &device_, {1, {shape}, {}}});
        }
        return *tally;
    }

    void add(char letter, std::size_t queue) {
        ledger::Tally& tally = tally_of(letter, queue);
        const ledger::Interval interval{now + device_ahead, now + device_ahead + ns};
        const std::uint64_t enqueued = is_ahead ? 1'000'000 + count_++ : now;
        if (sample == 1) {
            writers_[queue].add(ledger_, tally, &interval, &interval + 1, enqueued);
        } else if (++tally.calls <= 4 || tally.kind != CommandKind::kernel || random() % sample == 0) {
            writers_[queue].add_enqueued(ledger_, tally, enqueued);
            writers_[queue].stamp(ledger_, tally, interval, enqueued);
        } else {
            writers_[queue].add_enqueued(ledger_, tally, 0);
        }
        now += ns + gap;
    }

    Ledger ledger_{Mapping::anonymous(Ledger::usual_size)};
    DeviceDescription device_;
    std::map<char, KernelIdentity> kernels_;
    std::map<std::tuple<char, std::size_t, std::uint64_t>, ledger::Tally*> tallies_;
    std::array<TrailWriter, 3> writers_;
    std::uint64_t count_ = 0;
};

using Outline = std::array<std::uint64_t, 4>;

Outline outline(const MadeUpProgram& program) {
    const Loop loop = program.loop();
    return {loop.repeats, loop.launches, loop.transfers, loop.period_ns};
}

std::string times(const std::string& pattern, int count) {
    std::string text;
    for (; count > 0; --count) {
        text += pattern;
    }
    return text;
}

} // namespace

TEST_CASE("the loop is the frame, and set-up and read-back lie outside it") {
    MadeUpProgram program;
    program.run("wwwwwwwwS").run("ww" + times("A", 12) + "Br", 10).run("Zrr");
    CHECK(outline(program) == Outline{10, 13, 3, 32'000});
    const Loop loop = program.loop();
    CHECK(loop.start_ns == 1'018'000);
    CHECK(loop.end_ns == 1'018'000 + 319'000);
    CHECK(loop.kernels_ns == 13'000U);
    CHECK(loop.transfers_ns == 3000U);
    CHECK(loop.busy_ns == 16'000U);
    REQUIRE(loop.kernels.size() == 2);
    CHECK((loop.kernels[0].name == "A" && loop.kernels[0].calls == 12 && loop.kernels[0].ns == 12'000));
    CHECK(!is_mostly_idle(loop));
    CHECK(outline(MadeUpProgram{}.run("C" + times("ABDEF", 12) + "r", 220)) == Outline{220, 61, 1, 124'000});
    CHECK(outline(MadeUpProgram{}.run("w" + times("A", 1000) + "r", 8)) == Outline{8, 1000, 2, 2'004'000});
    CHECK(outline(MadeUpProgram{}.run("C" + times("AmB", 12) + "r", 20)) == Outline{20, 25, 13, 76'000});
    CHECK(outline(MadeUpProgram{}.run("ABAABBAB", 50)) == Outline{50, 8, 0, 16'000});
}

TEST_CASE("five repeats make a loop, and four do not") {
    CHECK(outline(MadeUpProgram{}.run("wAr", 5)) == Outline{5, 1, 2, 6000});
    CHECK(!MadeUpProgram{}.run("wAr", 4).found());
    CHECK(!MadeUpProgram{}.run("w" + times("A", 12) + "r", 3).found());
}

TEST_CASE("repeats are counted exactly past the commands that are kept") {
    MadeUpProgram program;
    program.run("w").run_batches('A', 5000);
    CHECK(outline(program) == Outline{10'000'000, 1, 0, 2000});
    CHECK(program.loop().end_ns == program.now - 1000);
    CHECK(outline(program.run("r")) == Outline{10'000'000, 1, 0, 2000});
    CHECK(outline(MadeUpProgram{}.run("S").run("wABAr", 60'001).run("r")) == Outline{60'001, 3, 2, 10'000});
}

TEST_CASE("a repeat may have thousands of launches of a few kernels") {
    const int length = GENERATE(3000, 9000);
    MadeUpProgram program;
    std::string pattern;
    for (int i = 0; i < length; ++i) {
        pattern += static_cast<char>('A' + program.random() % 4);
    }
    const auto launches = static_cast<std::uint64_t>(length);
    CHECK(outline(program.run(pattern, 50)) == Outline{50, launches, 0, launches * 2000});
}

TEST_CASE("a first repeat that is far slower belongs to the start-up") {
    MadeUpProgram program;
    program.gap = 50'000'000;
    program.run("wAB");
    program.gap = 9000;
    const std::uint64_t start = program.now;
    CHECK(outline(program.run("wAB", 100)) == Outline{100, 2, 1, 30'000});
    CHECK(program.loop().start_ns == start);
    CHECK(idle_share(program.loop()).value_or(0) == Approx(0.9));
    CHECK(is_mostly_idle(program.loop()));
}

TEST_CASE("what comes only each tenth repeat is no part of one") {
    CHECK(outline(MadeUpProgram{}.run(times("wABr", 10) + "XYr", 20)) == Outline{200, 2, 2, 8000});
    CHECK(outline(MadeUpProgram{}.run(times("wAr", 10) + "r", 20)) == Outline{200, 1, 2, 6000});
    CHECK(outline(MadeUpProgram{}.run(times("Am", 10) + "XY", 20)) == Outline{200, 1, 1, 4000});
    CHECK(outline(MadeUpProgram{}.run(times("ABC", 10) + "X", 20)) == Outline{200, 3, 0, 6000});
    CHECK(outline(MadeUpProgram{}.run(times("w" + times("A", 12) + "r", 10) + "X", 20)) == Outline{200, 12, 2, 28'000});
    const Loop loop = MadeUpProgram{}.run(times("wABr", 10) + "X", 8000).loop();
    CHECK(static_cast<double>(loop.repeats) == Approx(80'000).epsilon(0.002));
    CHECK(loop.repeats_estimated);
}

TEST_CASE("shapes may change from repeat to repeat") {
    MadeUpProgram program;
    for (; program.shape <= 100; ++program.shape) {
        program.run("AB");
    }
    CHECK(outline(program) == Outline{100, 2, 0, 4000});
}

TEST_CASE("launches that are slow now and then do not pass for idle time") {
    MadeUpProgram program;
    program.gap = 0;
    for (int launch = 0; launch < 2000; ++launch) {
        program.ns = program.random() % 4 == 0 ? 50'000 : 1000;
        program.run(launch % 40 == 0 ? "B" : "A");
    }
    CHECK(idle_share(program.loop()).value_or(1) < 0.05);
}

TEST_CASE("the phase that takes longest is the loop, however many launches came before") {
    const std::uint64_t batches = GENERATE(1U, 500U);
    MadeUpProgram program;
    program.run_batches('A', batches);
    const std::uint64_t start = program.now;
    program.gap = 99'999'000;
    CHECK(outline(program.run("BAr", 10)) == Outline{10, 2, 1, 300'000'000});
    CHECK(program.loop().start_ns == start);
}

TEST_CASE("a repeat holds the commands of all queues") {
    MadeUpProgram program;
    for (int frame = 0; frame < 10; ++frame) {
        program.run("w", 1, 0).run("A", 12, 1).run("r", 1, 2);
    }
    CHECK(outline(program) == Outline{10, 12, 2, 28'000});
    CHECK(program.loop().busy_ns == 14'000U);

    MadeUpProgram side_by_side;
    side_by_side.run("AB", 100, 0).now = 1'000'000;
    CHECK(outline(side_by_side.run("CD", 100, 1)) == Outline{100, 4, 0, 4000});
    CHECK(side_by_side.loop().busy_ns == 2000U);
}

TEST_CASE("the period is the device's, with the host far ahead and under sampling") {
    MadeUpProgram program;
    program.is_ahead = GENERATE(false, true);
    program.sample = GENERATE(1U, 64U);
    const std::uint64_t repeats = GENERATE(500U, 70'000U);
    CHECK(outline(program.run("ABC", repeats)) == Outline{repeats, 3, 0, 6000});
    CHECK(program.loop().kernels_ns == 3000U);
    CHECK(program.loop().times_estimated == (program.sample > 1));
}

TEST_CASE("random work has no loop") {
    for (const unsigned kernels : {2U, 3U, 10U}) {
        for (const int length : {40, 300, 5000, 40'000}) {
            MadeUpProgram program;
            MadeUpProgram bursts;
            for (int i = 0; i < length; ++i) {
                const std::string kernel(1, static_cast<char>('A' + program.random() % kernels));
                program.run(kernel);
                bursts.run(kernel, i < 2000 ? 1 + program.random() % 20 : 0);
            }
            INFO(kernels << " kernels, " << length << " launches");
            CHECK(!program.found());
            CHECK((length < 300 || !bursts.found()));
        }
    }
}

TEST_CASE("the typical repeat is one of median length, with each command where it ran") {
    MadeUpProgram program;
    program.run("war", 2);
    program.now += 9000;
    const TypicalRepeat repeat = program.run("war", 20).loop().typical.value_or(TypicalRepeat{});
    CHECK(repeat.ns == 6000);
    CHECK(repeat.shown_ns == 6000);
    CHECK(repeat.calls.empty());
    std::string text;
    for (const RepeatEvent& command : repeat.commands) {
        text += command.kind + ":" + command.name + "@" + std::to_string(command.start_ns) + "+" +
                std::to_string(command.ns) + " ";
    }
    CHECK(text == "write:@1000+1000 kernel:a@3000+1000 read:@5000+1000 ");
}

TEST_CASE("a long repeat keeps only its first commands, and says how far they reach") {
    const TypicalRepeat repeat =
        MadeUpProgram{}.run(times("ab", 200) + "r", 10).loop().typical.value_or(TypicalRepeat{});
    CHECK(repeat.ns == 802'000);
    CHECK(repeat.commands.size() == 256);
    CHECK(repeat.shown_ns == 513'000);
}

TEST_CASE("there is no typical repeat if sampling has timed none whole") {
    MadeUpProgram program;
    program.sample = 16;
    CHECK(!program.run(times("ab", 10) + "r", 200).loop().typical);
}

TEST_CASE("the typical repeat has the host's calls, unless some were dropped") {
    MadeUpProgram program;
    Steps steps;
    steps.has_gaps = GENERATE(false, true);
    steps.launches[0].kernel = "a";
    for (std::uint64_t start = program.now + 30; steps.kept.size() < 20; start += 2000) { // Its clock is 30 ns off.
        steps.kept.push_back({StepKind::launch, false, 0, {}, 77, 5, start - 400, start - 100, start, start + 1000});
    }
    const TypicalRepeat repeat = program.run("a", 20).found(&steps).value_or(Loop{}).typical.value_or(TypicalRepeat{});
    REQUIRE(repeat.commands.size() == 1);
    CHECK(repeat.commands[0].start_ns == 1000);
    REQUIRE(repeat.calls.size() == (steps.has_gaps ? 0U : 1U));
    for (const RepeatEvent& call : repeat.calls) {
        CHECK(call.name == "a");
        CHECK(call.lane == 0);
        CHECK(call.start_ns == 600);
        CHECK(call.ns == 300);
    }
}
