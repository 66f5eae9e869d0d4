// Keeps the process's set of power listeners.
#include "sensors/power_listener.hpp"

#include "os/per_process.hpp"

#include <mutex>
#include <set>

namespace clgauge::detail {
namespace {

struct Listeners {
    std::mutex mutex;
    std::set<const PowerListener*> all;
};

Listeners& listeners() {
    return PerProcess<Listeners>::instance();
}

} // namespace

PowerListener::PowerListener(Callback callback) : callback_(std::move(callback)) {
    const std::lock_guard guard{listeners().mutex};
    listeners().all.insert(this);
}

PowerListener::~PowerListener() {
    const std::lock_guard guard{listeners().mutex};
    listeners().all.erase(this);
}

void PowerListener::notify_all(const std::string& rail, std::uint64_t time, double watts) {
    const std::lock_guard guard{listeners().mutex};
    for (const PowerListener* listener : listeners().all) {
        listener->callback_(rail, time, watts);
    }
}

} // namespace clgauge::detail
