// The interface of everything that measures.
#pragma once

#include <clgauge/measurements_map.hpp>

namespace clgauge {

enum class Placement {
    outer,     ///< around the clocks
    innermost, ///< next to the body, so that it sees no other instrument's work
    own_pass,  ///< in calls of the body that no other instrument sees
};

/// Where clgauge repeats a body, an instrument that slows it gets calls of its own, and all others get calls without
/// it.
enum class Influence {
    none,
    disturbs,
    pairs_with_disturbers, ///< it slows nothing, but users set its readings beside those of instruments that do
};

/// How long an iteration took, in ns.
struct Pace {
    std::optional<double> host;
    std::optional<double> device;
};

class Instrument {
public:
    virtual ~Instrument() = default;

    /// Goes before each key, so it holds no '/'.
    virtual std::string id() const = 0;

    virtual void test_start() {}
    virtual void start() = 0;
    virtual void stop() = 0;
    virtual void test_stop() {}

    /// Of the last start..stop.
    virtual MeasurementsMap measurements() const = 0;

    /// Of the whole case.
    virtual MeasurementsMap test_measurements() const { return {}; }

    virtual Placement placement() const { return Placement::outer; }

    virtual Influence influence() const { return Influence::none; }

    /// Where nothing is repeated, one that disturbs may estimate under the key "time" the ns that measuring added to
    /// the last start..stop. It is asked once all instruments have stopped, and the first answer stands for them all.
    virtual MeasurementsMap overhead() const { return {}; }

    /// Asked after each run of its own pass.
    virtual bool wants_more() { return false; }

    /// Of the last start..stop. It decides when there are enough iterations: the device's time, or else the host's.
    virtual Pace pace() const { return {}; }

    /// Called once all instruments have stopped, unless the body threw. One whose keys a later iteration can change
    /// merges the iteration itself, and returns true. Otherwise the Profiler merges `measurements()` into `earlier`.
    virtual bool merge_iteration(MeasurementsMap& /*earlier*/) { return false; }
};

} // namespace clgauge
