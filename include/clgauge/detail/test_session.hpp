// What the mains for Catch2 and GoogleTest, which are compiled in the user's project, ask of the library.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clgauge::detail {

enum class TestOutcome { passed, failed, expected_failure, skipped };

class TestSession {
public:
    /// Holds what is left of the command line for the test framework.
    struct Invocation {
        std::vector<std::string> arguments; ///< with the program's name first
        bool stop_on_error = false;
    };

    /// Reads our flags, calls the framework, writes the results, and returns the exit code.
    static int run(int argc, const char* const* argv, const std::function<int(Invocation)>& framework);

    /// Says that a flag is neither ours nor the framework's, and returns the exit code for that.
    static int refuse(const std::string& argument);

    /// This is not called when tests are only listed. It exits if the instruments or the files cannot be had.
    /// With `needs_stdout`, the framework prints a document there that our table would spoil.
    static void run_started(bool needs_stdout = false);

    static void test_started(const std::string& name);
    /// `clgauge::measure` records under the sections that are open, and --each-test under the deepest.
    static void section_started(const std::string& name);
    static void section_ended();
    static void test_ended(TestOutcome outcome, const std::vector<std::string>& errors);

    /// Ends a test that the framework entered only to look for more sections, and which --each-test does not record.
    static void search_ended();

    /// Keeps results out of the files from now on, for a test whose status depends on its later sections.
    static void hold_results();
    /// Writes the results that were held. If there are `errors`, those that passed fail with them.
    static void release_results(const std::vector<std::string>& errors);
};

} // namespace clgauge::detail
