// What linking clgauge::lttng adds to a program: a thread that follows which tracepoints are on.
#include "opencl/subscription.hpp"
#include "record/region_tap.hpp"
#include "report/trace/lttng.hpp"
#include "sensors/power_listener.hpp"

#include <unistd.h>

namespace clgauge::detail {
namespace {

class Bridge {
public:
    Bridge() {
        region_tap = lttng::region_edge;
        follow_session();
        pump_.emplace([this] { follow_session(); });
    }

    /// Sends the last events. It does not call the driver, which may have shut down by now.
    void end() {
        if (getpid() == process_) {
            pump_.reset();
            drain_own_journal();
        }
    }

private:
    void follow_session() {
        if (lttng::wants_region_edges()) {
            region_listeners |= region_flag::lttng_listener;
        } else {
            region_listeners &= ~region_flag::lttng_listener;
        }
        // `clgauge run` sends the commands itself.
        if (const bool is_wanted = lttng::wants_commands() && !is_under_clgauge_run(); is_wanted && !commands_) {
            commands_.emplace(JournalReader::Sinks{&sink_}, wants::commands | wants::timeline, Settings{}).begin();
        } else if (!is_wanted && commands_) {
            commands_->end();
            commands_.reset();
        }
    }

    int process_ = getpid();
    lttng::Tracepoints sink_{process_};
    PowerListener power_{lttng::power};
    std::optional<Subscription> commands_;
    std::optional<JournalPump> pump_;
};

} // namespace

bool lttng::start_bridge() {
    static auto* const bridge = new Bridge;
    return std::atexit([] { bridge->end(); }) == 0;
}

} // namespace clgauge::detail
