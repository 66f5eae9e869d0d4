// Defines the main of clgauge::catch2. It is compiled in the user's project, against their Catch2, v2 or v3.
#if __has_include(<catch2/catch_session.hpp>) && !defined(CLGAUGE_CATCH2_V2)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <clgauge/detail/test_session.hpp>

#include <algorithm>
#include <utility>

namespace {

using clgauge::detail::TestOutcome;
using clgauge::detail::TestSession;

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
using AssertionReply = void;

bool has_only_the_console(const Catch::ConfigData& config) {
    const std::vector<Catch::ReporterSpec>& reporters = config.reporterSpecifications;
#ifdef CATCH_CONFIG_DEFAULT_REPORTER
    if (reporters.empty()) {
        return std::string{CATCH_CONFIG_DEFAULT_REPORTER} == "console";
    }
#endif
    return std::all_of(reporters.begin(), reporters.end(),
                       [](const Catch::ReporterSpec& reporter) { return reporter.name() == "console"; });
}

const Catch::TestCaseInfo& info_of(const Catch::TestCaseStats& stats) {
    return *stats.testInfo;
}
#else
using ListenerBase = Catch::TestEventListenerBase;
using AssertionReply = bool;

bool has_only_the_console(const Catch::ConfigData& config) {
    return config.reporterName == "console";
}

const Catch::TestCaseInfo& info_of(const Catch::TestCaseStats& stats) {
    return stats.testInfo;
}
#endif

/// Reporters other than the console need stdout to themselves. This is global because Catch2 constructs the listener.
bool catch_needs_stdout = false;

std::string text_of(const Catch::SourceLineInfo& place) {
    return std::string{place.file} + ":" + std::to_string(place.line);
}

bool is_a_skip([[maybe_unused]] const Catch::AssertionResult& result) {
#if CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR >= 303
    return result.getResultType() == Catch::ResultWas::ExplicitSkip;
#else
    return false;
#endif
}

/// Returns whether an exception leaves the test here: the test's own, or that of a REQUIRE, a FAIL or a SKIP.
bool leaves_the_test(const Catch::AssertionResult& result) {
    const bool goes_on = (result.m_info.resultDisposition & Catch::ResultDisposition::ContinueOnFailure) != 0;
    return is_a_skip(result) ||
           (!result.isOk() && (!goes_on || result.getResultType() == Catch::ResultWas::ThrewException));
}

/// Catch2 enters a test anew for each leaf section and generated value, and each time opens a section of its name.
class Listener : public ListenerBase {
public:
    using ListenerBase::ListenerBase;

    void testRunStarting(const Catch::TestRunInfo& info) override {
        ListenerBase::testRunStarting(info);
        TestSession::run_started(catch_needs_stdout);
    }

    void testCaseStarting(const Catch::TestCaseInfo& info) override {
        ListenerBase::testCaseStarting(info);
        entry_ = {};
        if (info.expectedToFail()) {
            TestSession::hold_results(); // Only at its end is it known whether the test has failed as it should.
        }
    }

    void sectionStarting(const Catch::SectionInfo& section) override {
        ListenerBase::sectionStarting(section);
        const std::string name =
            section.name.substr(std::min(section.name.find_first_not_of(' '), section.name.size()));
        if (depth_++ == 0) {
            previous_ = std::exchange(entry_, {});
            TestSession::test_started(name);
        } else {
            entry_.sections.push_back(name);
            TestSession::section_started(name);
        }
    }

    AssertionReply assertionEnded(const Catch::AssertionStats& stats) override {
        const Catch::AssertionResult& result = stats.assertionResult;
        is_dying_ = is_dying_ || result.getResultType() == Catch::ResultWas::FatalErrorCondition;
        entry_.is_skipped = entry_.is_skipped || is_a_skip(result);
        entry_.has_left_a_section = entry_.has_left_a_section || (depth_ > 1 && leaves_the_test(result));
        if (!result.isOk() && !is_dying_ && entry_.errors.size() < 100) {
            entry_.errors.push_back(
                text_of(result.getSourceInfo()) + ": " +
                (result.hasMessage() ? std::string{result.getMessage()} : result.getExpandedExpression()));
        }
        return static_cast<AssertionReply>(true);
    }

    void sectionEnded(const Catch::SectionStats& stats) override {
        ListenerBase::sectionEnded(stats);
        if (is_dying_) {
            return; // This runs in a signal handler, and the files already say that the test crashed.
        }
        if (--depth_ > 0) {
            TestSession::section_ended();
            return;
        }
        const Catch::Counts& assertions = stats.assertions;
        const TestOutcome outcome = assertions.failed > 0 ? TestOutcome::failed
                                    : assertions.failedButOk > 0 && !entry_.errors.empty()
                                        ? TestOutcome::expected_failure
                                    : entry_.is_skipped ? TestOutcome::skipped
                                                        : TestOutcome::passed;
        if (outcome == TestOutcome::passed && was_only_a_search()) {
            TestSession::search_ended();
        } else {
            TestSession::test_ended(outcome, entry_.errors);
        }
    }

    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        if (const Catch::TestCaseInfo& info = info_of(stats); info.expectedToFail() && !is_dying_) {
            std::vector<std::string> errors;
            if (stats.totals.testCases.failed > 0) {
                errors.push_back(text_of(info.lineInfo) + ": the test is tagged [!shouldfail], but passed");
            }
            TestSession::release_results(errors);
        }
        ListenerBase::testCaseEnded(stats);
    }

private:
    /// Holds what happened in one entry into a test.
    struct Entry {
        std::vector<std::string> sections;
        std::vector<std::string> errors;
        bool is_skipped = false;
        bool has_left_a_section = false; ///< An exception was thrown out of a section.
    };

    /// An exception hides the sections that follow it, so Catch2 enters the test once more to look for them. If there
    /// are none, that entry stops in a parent of the section that was left.
    bool was_only_a_search() const {
        return previous_.has_left_a_section && entry_.sections.size() < previous_.sections.size() &&
               std::equal(entry_.sections.begin(), entry_.sections.end(), previous_.sections.begin());
    }

    int depth_ = 0;
    Entry entry_;
    Entry previous_;
    bool is_dying_ = false;
};

int run_catch(TestSession::Invocation invocation) {
    if (invocation.stop_on_error) {
        invocation.arguments.emplace_back("--abort");
    }
    std::vector<const char*> words;
    words.reserve(invocation.arguments.size());
    for (const std::string& argument : invocation.arguments) {
        words.push_back(argument.c_str());
    }
    Catch::Session session;
    if (session.applyCommandLine(static_cast<int>(words.size()), words.data()) == 0) {
        catch_needs_stdout = !has_only_the_console(session.configData());
        return session.run();
    }
    // Catch2 has said what is wrong, but cannot suggest one of our flags.
    for (const std::string& argument : invocation.arguments) {
        const std::string name = argument.substr(0, argument.find_first_of("=: "));
        const auto columns = session.cli().getHelpColumns();
        const auto is_listed = [&](const auto& column) { return column.left.find(name) != std::string::npos; };
        if (name.rfind("--", 0) == 0 && std::none_of(columns.begin(), columns.end(), is_listed)) {
            return TestSession::refuse(argument);
        }
    }
    return 2;
}

} // namespace

CATCH_REGISTER_LISTENER(Listener)

int main(int argc, char** argv) {
    return TestSession::run(argc, argv, run_catch);
}
