// Runs the registered cases.
#pragma once

namespace clgauge {

class Framework {
public:
    /// Does all that `clgauge::main` does, and returns the exit code.
    ///
    /// Unless --in-process is given, the cases run in a worker: this program started again, which runs `main` up to
    /// this call and never returns from it.
    static int run(int argc, const char* const* argv);
};

} // namespace clgauge
