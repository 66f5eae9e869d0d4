#include "python/measuring.hpp"

#include "opencl/errors.hpp"
#include "os/loaded_objects.hpp"
#include "os/per_process.hpp"
#include "os/secrets.hpp"
#include "results/text.hpp"

#include <clgauge/detail/region_link.hpp>
#include <clgauge/queues.hpp>

#include <unistd.h>

// These are of CPython's stable ABI. They are declared here, so that building needs no Python.
extern "C" {
_object* PyObject_CallObject(_object* callable, _object* arguments);
void Py_DecRef(_object* object);
int PyErr_CheckSignals();
clgauge::detail::PythonThreadState* PyEval_SaveThread();
void PyEval_RestoreThread(clgauge::detail::PythonThreadState* state);
}

namespace clgauge::detail {
namespace {

struct PythonUses {
    std::mutex mutex;
    std::size_t count = 0;
    std::atomic<bool> is_sampling{false};
};

/// Returns false if it has not waited, since the thread that would set an open user event may be this one.
bool wait_if_safe() {
    if (has_open_user_events()) {
        return false;
    }
    opencl::wait_for_queues();
    return true;
}

void write_everywhere(const TestResult& result, ResultFiles& own, bool is_listed) {
    own.add(result);
    if (is_listed) {
        ResultFiles::of_process().add(result);
        ResultFiles::of_process().finish(true);
    }
    own.finish(true);
}

/// An interpreter that is exiting ends a daemon thread by unwinding it, which a profiler's handlers would not survive.
/// The thread sleeps until the process ends instead.
template <typename Call>
void parking_at_exit(Call call) {
    struct Parker {
        bool has_returned = false;
        ~Parker() {
            while (!has_returned) {
                pause();
            }
        }
    } parker;
    call();
    parker.has_returned = true;
}

/// Holds the one turn to sample, since the bodies of two threads would be timed together.
class SamplingTurn {
public:
    SamplingTurn() {
        if (PerProcess<PythonUses>::instance().is_sampling.exchange(true)) {
            throw Error{"another call of measure is under way. Measure one body at a time."};
        }
    }
    ~SamplingTurn() { PerProcess<PythonUses>::instance().is_sampling = false; }
    SamplingTurn(const SamplingTurn&) = delete;
    SamplingTurn& operator=(const SamplingTurn&) = delete;
};

} // namespace

InUseFromPython::InUseFromPython() {
    PythonUses& uses = PerProcess<PythonUses>::instance();
    const std::lock_guard guard{uses.mutex};
    ++uses.count;
}

InUseFromPython::~InUseFromPython() {
    start_adding_profiling(); // A later profile may want what this one has not.
    PythonUses& uses = PerProcess<PythonUses>::instance();
    const std::lock_guard guard{uses.mutex};
    if (--uses.count == 0) {
        region_listeners &= ~region_flag::names_listener;
    }
}

PythonProfile::PythonProfile(std::string name, const std::vector<std::string>& flags)
    : name_(std::move(name)), options_(with_absolute_sensor_paths(options_of_call(ProgramKind::session, flags))) {
    ResultFiles::of_process();
    const DriverLeftAlone driver;
    running_ = std::make_unique<RunningSession>(options_, nullptr);
    start_adding_profiling();
    files_.emplace(options_);
    wait_if_safe();
    running_->start(options_);
}

void PythonProfile::stop(const std::string& error) {
    if (!running_) {
        return;
    }
    const bool has_waited = wait_if_safe();
    std::unique_ptr<RunningSession> running = std::move(running_);
    TestResult result = running->stop();
    const bool has_trace = running->finish_trace(result, true);
    result.infos = options_.names_instruments ? joined(result.infos, running->left_out()) : result.infos;
    running.reset();
    use_.reset();
    if (!name_.empty()) {
        result.name = name_;
        result.program = {name_, result.program.value_or(MeasuredProgram{}).wall_ns};
    }
    if (!error.empty()) {
        result.status = Status::failed;
        result.errors.push_back(error);
    }
    if (!has_waited) {
        result.measurements.note("a user event was open at the end, so the queues were not waited for");
    }
    const Measurement* const kernels = result.total_of(Subject::all_kernels);
    if (kernels != nullptr && kernels->details().calls == 0U && result.devices.empty()) {
        result.measurements.note(
            std::string{"this process launched no kernel. 'clgauge run' also measures child processes."} +
            (is_opencv_loaded() ? std::string{" "} + opencv_hint : ""));
    }
    mask_messages(result);
    document_ = document_of(result, options_);
    write_everywhere(result, *files_, true);
    if (!has_trace) {
        throw Error{"the trace could not be written; the cause is on stderr"};
    }
}

void Interpreter::hold() {
    if (released_ != nullptr) {
        parking_at_exit([&] { PyEval_RestoreThread(std::exchange(released_, nullptr)); });
    }
}

void Interpreter::resume() {
    if (std::exchange(follows_timed_call_, false)) {
        return;
    }
    hold();
    if (PyErr_CheckSignals() != 0) { // A callable that is written in C never looks for Ctrl-C.
        release();
        throw PythonRaised{};
    }
}

void Interpreter::release() {
    released_ = released_ != nullptr ? released_ : PyEval_SaveThread();
}

void Interpreter::call(_object* callable) {
    hold();
    _object* returned = nullptr;
    parking_at_exit([&] { returned = PyObject_CallObject(callable, nullptr); });
    if (returned == nullptr) {
        release();
        throw PythonRaised{};
    }
    Py_DecRef(returned);
}

std::string measure_callable(Interpreter& python, const std::string& name, const std::vector<std::string>& flags,
                             _object* set_up, _object* body, bool is_listed) {
    python.release();
    const SamplingTurn turn;
    const InUseFromPython use;
    const Options options = options_of_call(ProgramKind::tests, flags);
    if (is_listed) {
        ResultFiles::of_process();
    }
    const DriverLeftAlone driver;
    Measurer measurer{options, [&] {
                          python.release();
                          if (!wait_if_safe()) {
                              throw Error{"a user event is open, so the queues cannot be waited for. Set it within the "
                                          "call that enqueues behind it."};
                          }
                          python.resume();
                      }};
    start_adding_profiling();
    ResultFiles files{options};
    const auto prepare = [&] { python.call(set_up); };
    const auto run = [&] { python.call_timed(body); };
    TestResult result{masked_text(name)};
    const std::optional<Rejection> rejection =
        measurer.repeat(result, set_up != nullptr ? std::optional{FunctionRef{prepare}} : std::nullopt, run);
    python.release();
    if (rejection) {
        throw Error{rejection->message};
    }
    const bool has_trace = measurer.finish(result.infos);
    write_everywhere(result, files, is_listed);
    return has_trace ? document_of(result, options)
                     : throw Error{"the trace could not be written; the cause is on stderr"};
}

} // namespace clgauge::detail
