// Tests what a ledger still reports once its block is full.
#include "instruments/opencl_timer/command_keys.hpp"
#include "record/ledger.hpp"
#include "record/ledger_reader.hpp"
#include "support/catch.hpp"

using namespace clgauge;
using namespace clgauge::detail;

TEST_CASE("a full ledger keeps medians true while it can, and then gives none") {
    Ledger ledger{Mapping::anonymous(Ledger::least_size)};
    const DeviceDescription device{};
    const KernelIdentity kernel{"k", {}, 1};
    std::vector<ledger::Tally*> tallies;
    for (std::uint64_t size = 1; ledger::Tally* const tally = ledger.add_tally(
                                     {CommandKind::kernel, &kernel, nullptr, &device, {1, {size}, {}}});
         ++size) {
        tallies.push_back(tally);
    }
    const auto count = [&](ledger::Tally& tally, std::uint64_t ns, int times) {
        for (const ledger::Interval interval{1, 1 + ns}; times > 0; --times) {
            ++tally.calls;
            ledger.add_to_histogram(tally, &interval, &interval + 1);
        }
    };
    count(*tallies[0], 1000, 1100);
    count(*tallies[0], 1'000'000, 5000);
    count(*tallies[1], 1000, 1100);
    for (std::uint64_t octave = 0; octave < 160; ++octave) { // This uses up the room that is kept for histograms.
        count(*tallies[2 + octave / 40], std::uint64_t{1} << octave % 40, 1);
    }
    count(*tallies[1], 1'000'000, 5000);

    CommandLog log;
    log.add(read_ledger(ledger.block(), 0));
    const MeasurementsMap map = duration_keys(log);
    CHECK(map.at("k GWS[1]").median().as<double>() == Approx(1e6).epsilon(0.01));
    CHECK(contains(error_of([&] { map.at("k GWS[2]"); }), "no room"));
    CHECK(map.at("k").sum() == 2 * 5'001'100'000LL + 4 * ((1LL << 40U) - 1));
    CHECK(!map.at("k").details().commands.value().later);
}
