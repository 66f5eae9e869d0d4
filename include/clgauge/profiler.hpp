// Drives a set of instruments and gathers what they measure.
#pragma once

#include <clgauge/detail/function_ref.hpp>
#include <clgauge/instrument.hpp>

#include <exception>
#include <functional>
#include <memory>

namespace clgauge {
namespace detail {
class SamplingLoop;
}

/// Give this as the wait to a `Profiler` whose code leaves no work running when it returns.
inline void no_wait() {}

class Profiler {
public:
    /// `wait` returns once asynchronous work has ended: `opencl::wait_for_queues`, `no_wait` or your own.
    /// It is called before the instruments start and before they stop.
    CLGAUGE_DETAIL_LAZY
    explicit Profiler(std::function<void()> wait) : wait_(std::move(wait)) {}

    /// Throws `Error` if another instrument has the same id.
    CLGAUGE_DETAIL_LAZY
    void add(std::unique_ptr<Instrument> instrument) {
        if (instrument == nullptr || !running_.empty()) {
            throw Error{"Profiler::add needs an instrument, and cannot be called between start and stop"};
        }
        const std::string id = instrument->id();
        if (id.empty() || id.find('/') != std::string::npos) {
            throw Error{"the instrument id '" + id + "' is empty or holds a '/', which parts an id from its keys"};
        }
        for (const Slot& slot : slots_) {
            if (slot.instrument->id() == id) {
                throw Error{"two instruments have the id '" + id + "', so their keys would mix. Rename one."};
            }
        }
        const int depth = depth_of(instrument->placement());
        const auto inner = std::find_if(slots_.begin(), slots_.end(), [&](const Slot& s) { return s.depth > depth; });
        const Influence influence = instrument->influence();
        slots_.insert(inner, Slot{std::move(instrument), depth, influence, {}});
    }

    /// Begins a case, and forgets the last one. An iteration calls a body `batch` times, and totals are for one call.
    CLGAUGE_DETAIL_LAZY
    void test_start(std::uint64_t batch = 1) {
        batch_ = std::max<std::uint64_t>(batch, 1);
        overhead_ = {};
        for (Slot& slot : slots_) {
            slot.merged = {};
            slot.instrument->test_start();
        }
    }

    void test_stop() {
        for (auto slot = slots_.rbegin(); slot != slots_.rend(); ++slot) {
            slot->instrument->test_stop();
        }
    }

    CLGAUGE_DETAIL_LAZY
    void start() { start(slots_.begin(), slots_.end(), Watchers::all); }

    /// Ends an iteration and merges its measurements in.
    CLGAUGE_DETAIL_LAZY
    void stop() {
        if (!started_) {
            throw Error{"Profiler::stop was called without start"};
        }
        std::exception_ptr failure;
        try {
            wait_();
        } catch (...) {
            failure = std::current_exception();
        }
        const std::vector<Slot*> stopped = stop_running(failure);
        if (failure) {
            std::rethrow_exception(failure);
        }
        for (Slot* slot : stopped) {
            if (!slot->instrument->merge_iteration(slot->merged)) {
                slot->merged.merge(slot->instrument->measurements());
            }
        }
        for (Slot* slot : watchers_ == Watchers::all ? stopped : std::vector<Slot*>{}) {
            if (const MeasurementsMap added = slot->instrument->overhead();
                !added.empty() || !added.unmeasured().empty()) {
                overhead_.merge(added);
                break;
            }
        }
    }

    /// Runs one iteration. If the body throws, the instruments stop and are not read.
    CLGAUGE_DETAIL_LAZY
    void measure(detail::FunctionRef body) { measure(slots_.begin(), slots_.end(), Watchers::all, body, batch_); }

    /// Runs that many iterations, and then the passes that instruments have of their own. No instrument sees `set_up`.
    CLGAUGE_DETAIL_LAZY
    void repeat(std::uint64_t iterations, detail::FunctionRef set_up, detail::FunctionRef body) {
        for (std::uint64_t i = 0; i < iterations; ++i) {
            set_up();
            iterate(body, batch_, Watchers::all);
        }
        run_own_passes(set_up, body);
    }

    /// Returns what has been measured of the case so far. Each key begins with its instrument's id and a '/'.
    CLGAUGE_DETAIL_LAZY
    MeasurementsMap measurements() const {
        MeasurementsMap all;
        for (const Slot& slot : slots_) {
            MeasurementsMap of_iterations = slot.merged;
            MeasurementsMap of_case = slot.instrument->test_measurements();
            if (batch_ > 1) {
                of_iterations = detail::transformed(
                    of_iterations, [&](const Measurement& total) { return detail::per_call(total, batch_); });
                // What has a subject is of one iteration, wherever its instrument keeps it.
                of_case = detail::transformed(of_case, [&](const Measurement& total) {
                    return detail::per_call(total, total.details().subject != Subject::other ? batch_ : 1);
                });
            }
            all.merge(of_iterations, slot.instrument->id() + "/");
            all.merge(of_case, slot.instrument->id() + "/");
        }
        all.merge(
            detail::transformed(overhead_, [&](const Measurement& total) { return detail::per_call(total, batch_); }),
            "Overhead/");
        return all;
    }

private:
    friend class detail::SamplingLoop;

    /// Says which instruments watch a call. `disturbing` are those that slow it, with those that are paired with them.
    enum class Watchers { all, harmless, disturbing };

    /// Runs one iteration without the instruments that have a pass of their own. The innermost clock gives its pace.
    CLGAUGE_DETAIL_LAZY
    Pace iterate(detail::FunctionRef body, std::uint64_t calls, Watchers watchers) {
        measure(first_shared(), slots_.end(), watchers, body, calls);
        Pace pace;
        for (auto slot = first_shared(); slot != slots_.end(); ++slot) {
            const Pace own = slot->is_among(watchers) ? slot->instrument->pace() : Pace{};
            pace = {own.host ? own.host : pace.host, own.device ? own.device : pace.device};
        }
        return pace;
    }

    /// Returns whether there is such an instrument, apart from those that have a pass of their own.
    CLGAUGE_DETAIL_LAZY
    bool has(Influence influence) {
        return std::any_of(first_shared(), slots_.end(), [&](const Slot& slot) { return slot.influence == influence; });
    }

    CLGAUGE_DETAIL_LAZY
    void run_own_passes(detail::FunctionRef set_up, detail::FunctionRef body) {
        for (auto own = slots_.begin(); own != first_shared(); ++own) {
            do {
                set_up();
                measure(own, own + 1, Watchers::all, body, batch_);
            } while (own->instrument->wants_more());
        }
    }

    struct Slot {
        std::unique_ptr<Instrument> instrument;
        int depth = 0;
        Influence influence = Influence::none;
        MeasurementsMap merged;

        bool is_among(Watchers watchers) const {
            return watchers == Watchers::all || (watchers == Watchers::harmless) == (influence == Influence::none);
        }
    };
    using Position = std::vector<Slot>::iterator;

    static int depth_of(Placement placement) {
        return placement == Placement::own_pass ? 0 : placement == Placement::outer ? 1 : 2;
    }

    CLGAUGE_DETAIL_LAZY
    Position first_shared() {
        return std::find_if(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.depth > 0; });
    }

    CLGAUGE_DETAIL_LAZY
    void start(Position first, Position last, Watchers watchers) {
        if (started_) {
            throw Error{"Profiler::start was called twice without stop"};
        }
        running_.reserve(slots_.size());
        wait_();
        started_ = true;
        watchers_ = watchers;
        try {
            for (; first != last; ++first) {
                if (first->is_among(watchers)) {
                    first->instrument->start();
                    running_.push_back(&*first);
                }
            }
        } catch (...) {
            abandon();
        }
    }

    CLGAUGE_DETAIL_LAZY
    void measure(Position first, Position last, Watchers watchers, detail::FunctionRef body, std::uint64_t calls) {
        start(first, last, watchers);
        try {
            body(calls);
        } catch (...) {
            abandon();
        }
        stop();
    }

    CLGAUGE_DETAIL_LAZY
    [[noreturn]] void abandon() {
        std::exception_ptr failure = std::current_exception();
        stop_running(failure);
        std::rethrow_exception(failure);
    }

    /// Stops every instrument whatever any of them throws, and keeps the first failure.
    CLGAUGE_DETAIL_LAZY
    std::vector<Slot*> stop_running(std::exception_ptr& failure) {
        for (auto slot = running_.rbegin(); slot != running_.rend(); ++slot) {
            try {
                (*slot)->instrument->stop();
            } catch (...) {
                failure = failure ? failure : std::current_exception();
            }
        }
        started_ = false;
        return std::exchange(running_, {});
    }

    std::function<void()> wait_;
    std::vector<Slot> slots_;
    std::vector<Slot*> running_;
    MeasurementsMap overhead_;
    Watchers watchers_ = Watchers::all;
    std::uint64_t batch_ = 1;
    bool started_ = false;
};

} // namespace clgauge
