// Measures an application while it lives, and writes the same files as `clgauge run`.
#pragma once

#include <clgauge/measurements_map.hpp>

#include <memory>

namespace clgauge {

/// It never waits for a queue, so let the work finish first. The constructors throw `Error` for a wrong flag or path.
/// It also writes if the program calls `exit` or is ended by SIGTERM, SIGINT or SIGHUP, and it follows a daemon.
class [[nodiscard]] Session {
public:
    /// The CLGAUGE_* variables count too, with each constructor.
    Session();
    /// Takes flags such as {"--deadline=33ms", "--trace-file=trace.json"}.
    explicit Session(const std::vector<std::string>& flags);
    explicit Session(std::initializer_list<std::string> flags) : Session(std::vector<std::string>(flags)) {}
    /// Takes clgauge's flags from a command line, and leaves the rest in `arguments`.
    Session(int argc, const char* const* argv);

    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Returns the arguments that are not clgauge's, without the program's name. After --help has printed clgauge's
    /// flags, they are only --help, and nothing is measured.
    const std::vector<std::string>& arguments() const;

    /// Stops and writes, as the destructor otherwise does. Throws `Error` if a file could not be written.
    const MeasurementsMap& finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clgauge
