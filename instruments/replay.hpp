// Defines the two ways in which an instrument measures a whole program, under `clgauge run` or in a `Session`.
#pragma once

#include "instruments/recording.hpp"

#include <clgauge/detail/activity_instrument.hpp>

#include <functional>

namespace clgauge::detail {

/// Makes an instrument that reads a process's recording as if it had been inside that process.
struct Replay {
    std::uint32_t wanted = 0; ///< These bits of `wants` must be recorded for it.
    std::function<std::unique_ptr<Instrument>(const Recording&)> make;
};

/// Reads the whole machine while a program runs, as a sensor does, and so cannot tell its processes apart.
class MachineWatcher {
public:
    virtual ~MachineWatcher() = default;

    /// Returns the bits of `wants` that must be recorded for it.
    virtual std::uint32_t wanted() const = 0;
    virtual void start() = 0;
    virtual void forget_before(std::uint64_t time) = 0;

    /// Returns keys that begin with the instrument's id. `program` holds the activity of all its processes.
    virtual MeasurementsMap program_keys(const Recording& program, const std::vector<DeviceDescription>& devices) = 0;
    /// Returns such keys for `process`, which is one of `all`.
    virtual MeasurementsMap process_keys(const Recording& process, const std::vector<Recording>& all,
                                         const std::vector<DeviceDescription>& devices) = 0;
};

/// Gives measurements that have been made already.
class StoredInstrument : public Instrument {
public:
    StoredInstrument(std::string id, MeasurementsMap measurements)
        : id_(std::move(id)), measurements_(std::move(measurements)) {}
    std::string id() const override { return id_; }
    void start() override {}
    void stop() override {}
    MeasurementsMap measurements() const override { return measurements_; }

private:
    std::string id_;
    MeasurementsMap measurements_;
};

/// An instrument reports this key as unmeasured when nothing could be recorded for it.
struct MainKey {
    const char* key;
    Subject subject = Subject::other;
};

inline std::unique_ptr<Instrument> unmeasured(const Instrument& instrument, MainKey main_key,
                                              const std::string& reason) {
    MeasurementsMap map;
    map.unmeasured(main_key.key, reason, 1, main_key.subject);
    return std::make_unique<StoredInstrument>(instrument.id(), std::move(map));
}

class ReplayedSource : public ActivitySource {
public:
    explicit ReplayedSource(std::shared_ptr<const Activity> activity) : activity_(std::move(activity)) {}
    void begin() override {}
    std::shared_ptr<const Activity> end() override { return activity_; }

private:
    std::shared_ptr<const Activity> activity_;
};

/// Replays an `ActivityInstrument`, whose constructor takes a source and then `arguments`.
template <typename Made, typename... Arguments>
Replay from_activity(std::uint32_t wanted, MainKey main_key, Arguments... arguments) {
    return {wanted, [=](const Recording& recording) {
                std::unique_ptr<Instrument> made =
                    std::make_unique<Made>(std::make_unique<ReplayedSource>(recording.activity), arguments...);
                return recording.activity ? std::move(made) : unmeasured(*made, main_key, recording.problem);
            }};
}

} // namespace clgauge::detail
