#include "sensors/power_listener.hpp"

#include <mutex>
#include <set>

namespace clgauge::detail {
namespace {

struct Listeners {
    std::mutex mutex;
    std::set<const PowerListener*> all;
};

Listeners& listeners() {
    static auto* const kept = new Listeners; // a sampler may outlive any static object
    return *kept;
}

} // namespace

PowerListener::PowerListener(Hear hear) : hear_(std::move(hear)) {
    const std::lock_guard guard{listeners().mutex};
    listeners().all.insert(this);
}

PowerListener::~PowerListener() {
    const std::lock_guard guard{listeners().mutex};
    listeners().all.erase(this);
}

void PowerListener::tell_all(const std::string& rail, std::uint64_t time, double watts) {
    const std::lock_guard guard{listeners().mutex};
    for (const PowerListener* listener : listeners().all) {
        listener->hear_(rail, time, watts);
    }
}

} // namespace clgauge::detail
