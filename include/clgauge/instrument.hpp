// The interface of everything that measures.
#pragma once

#include <clgauge/measurements_map.hpp>

namespace clgauge {

enum class Placement {
    outer,     ///< around the clocks
    innermost, ///< next to the body, so that it sees no other instrument's work
    own_pass,  ///< in calls of the body that no other instrument sees
};

/// Says whether an instrument slows the body. Where clgauge repeats a body, those that do watch calls of their own.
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

    /// Returns the name that goes before each of its keys. It must hold no '/'.
    virtual std::string id() const = 0;

    virtual void test_start() {}
    virtual void start() = 0;
    virtual void stop() = 0;
    virtual void test_stop() {}

    /// Returns what was measured between the last `start` and `stop`.
    virtual MeasurementsMap measurements() const = 0;

    /// Returns what was measured once for the whole case, not for each iteration.
    virtual MeasurementsMap test_measurements() const { return {}; }

    virtual Placement placement() const { return Placement::outer; }

    virtual Influence influence() const { return Influence::none; }

    /// Where nothing is repeated, an instrument that disturbs may estimate how many ns measuring added to the last
    /// iteration, under the key "time". It is asked once all have stopped, and the first answer stands for them all.
    virtual MeasurementsMap overhead() const { return {}; }

    /// Returns whether its own pass needs another call of the body.
    virtual bool wants_more() { return false; }

    /// Returns how long the last iteration took. The device's time, or else the host's, decides when to stop sampling.
    virtual Pace pace() const { return {}; }

    /// This is called once all have stopped, unless the body threw. An instrument whose keys a later iteration can
    /// change merges the iteration itself, and returns true. Otherwise `measurements()` is merged into `earlier`.
    virtual bool merge_iteration(MeasurementsMap& /*earlier*/) { return false; }
};

} // namespace clgauge
