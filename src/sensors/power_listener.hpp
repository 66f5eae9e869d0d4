// Receives what the samplers of this process read, up to a hundred times a second for each rail.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace clgauge::detail {

class PowerListener {
public:
    /// A sampler's thread calls this with the mean power from `time` (steady ns) on.
    using Callback = std::function<void(const std::string& rail, std::uint64_t time, double watts)>;

    explicit PowerListener(Callback callback);
    ~PowerListener();
    PowerListener(const PowerListener&) = delete;
    PowerListener& operator=(const PowerListener&) = delete;

    static void notify_all(const std::string& rail, std::uint64_t time, double watts);

private:
    Callback callback_;
};

} // namespace clgauge::detail
