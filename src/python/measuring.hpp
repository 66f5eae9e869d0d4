// Measures a stretch of a Python program, or samples a callable.
#pragma once

#include "python/outputs.hpp"
#include "session/running_session.hpp"

struct _object; // This is CPython's PyObject.

namespace clgauge::detail {

/// While any of these lives, regions are heard for the names of kernels. Without that they cost next to nothing again.
class InUseFromPython {
public:
    InUseFromPython();
    ~InUseFromPython();
    InUseFromPython(const InUseFromPython&) = delete;
    InUseFromPython& operator=(const InUseFromPython&) = delete;
};

/// Call its functions without the GIL.
class PythonProfile {
public:
    /// Waits for the queues, and begins. An empty name stands for the script's. Throws `Error`.
    PythonProfile(std::string name, const std::vector<std::string>& flags);

    /// Waits for the queues, ends, and writes the files. `error` is empty unless an exception has ended it. Only the
    /// first call counts. Throws `Error`, after which `document` may still have the result.
    void stop(const std::string& error);
    const std::string& document() const { return document_; }

private:
    std::optional<InUseFromPython> use_{std::in_place};
    std::string name_;
    Options options_;
    std::optional<ResultFiles> files_;
    std::unique_ptr<RunningSession> running_;
    std::string document_;
};

/// This is thrown when Python code has raised an exception, which is still set.
struct PythonRaised {};

struct PythonThreadState;

/// Lets go of the GIL whenever it waits, since a driver's callback may need that.
class Interpreter {
public:
    // These three throw `PythonRaised`.
    void call(_object* callable);
    void call_timed(_object* callable) { call(callable), follows_timed_call_ = true; }
    /// Call it after each wait. Another thread may keep the GIL for milliseconds, so that is taken back before a clock
    /// starts, and not before one stops.
    void resume();

    void hold();
    void release();

private:
    PythonThreadState* released_ = nullptr;
    bool follows_timed_call_ = false;
};

/// Returns the result's document. `set_up` may be null. With `is_listed` it also goes into the files of the process.
/// Throws `Error` or `PythonRaised`.
std::string measure_callable(Interpreter& python, const std::string& name, const std::vector<std::string>& flags,
                             _object* set_up, _object* body, bool is_listed);

} // namespace clgauge::detail
