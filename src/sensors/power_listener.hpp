// Hears what the samplers of this process read, up to a hundred times a second for each rail.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace clgauge::detail {

class PowerListener {
public:
    /// The mean power from `time` (steady ns) on. It is called from a sampler's thread.
    using Hear = std::function<void(const std::string& rail, std::uint64_t time, double watts)>;

    explicit PowerListener(Hear hear);
    ~PowerListener();
    PowerListener(const PowerListener&) = delete;
    PowerListener& operator=(const PowerListener&) = delete;

    static void tell_all(const std::string& rail, std::uint64_t time, double watts);

private:
    Hear hear_;
};

} // namespace clgauge::detail
