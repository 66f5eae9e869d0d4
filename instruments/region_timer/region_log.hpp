// Gathers the host and device time of each region, an iteration at a time.
#pragma once

#include "instruments/durations.hpp"
#include "instruments/region_timer/region_sink.hpp"

namespace clgauge::detail {

class RegionLog : public RegionSink {
public:
    void region(const RegionEvent& event) override;
    void clipped_region(const RegionEvent& event) override;
    void passed_end(std::uint32_t thread) override;
    /// Says that the program runs on, so that a region may be open in any thread that has not passed the end.
    void set_running() { is_running_ = true; }
    void clear() override { *this = {}; }
    void end_iteration(const Activity& activity) override;
    MeasurementsMap keys() const override;

private:
    struct HostTimes {
        std::string path;
        std::uint64_t ns = 0; ///< It covers only the current iteration.
        std::uint64_t calls = 0;
        std::optional<std::uint64_t> first; ///< This and `later` leave out the calls that were clipped.
        Durations later; ///< It holds the calls after the first, but only those of the first iteration.
        Samples totals;
        std::set<std::uint32_t> threads; ///< These have been in the region, and have not passed the end of the window.
        std::uint32_t last_thread = 0;
        bool may_be_open_anywhere = false;
    };

    struct DeviceTimes {
        Sum sum;
        Samples totals;
    };

    HostTimes& add_time(const RegionEvent& event);

    bool is_running_ = false;
    std::uint64_t iterations_ = 0;
    std::vector<std::size_t> places_; ///< It maps a name's index to its place in `hosts_`, counted from 1.
    std::vector<HostTimes> hosts_;
    std::map<std::string, DeviceTimes> devices_;
    std::uint32_t blind_spots_ = 0;
    bool has_untimed_commands_ = false;
};

} // namespace clgauge::detail
