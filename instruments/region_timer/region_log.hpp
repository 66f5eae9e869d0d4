// The host and device time of each region, an iteration at a time.
#pragma once

#include "instruments/durations.hpp"
#include "instruments/region_timer/region_sink.hpp"

namespace clgauge::detail {

class RegionLog : public RegionSink {
public:
    void region(const RegionEvent& event) override;
    void clear() override { *this = {}; }
    void end_iteration(const Activity& activity) override;
    MeasurementsMap keys() const override;

private:
    struct Host {
        std::string path;
        std::uint64_t ns = 0; ///< in this iteration
        std::uint64_t calls = 0;
        std::uint64_t first = 0;
        Durations later; ///< kept while there is one iteration
        Samples totals;
    };

    struct Device {
        Sum sum;
        Samples totals;
    };

    std::uint64_t iterations_ = 0;
    std::vector<std::size_t> places_; ///< in `hosts_`, from 1, by the name's index
    std::vector<Host> hosts_;
    std::map<std::string, Device> devices_;
    std::uint32_t blind_spots_ = 0;
};

} // namespace clgauge::detail
