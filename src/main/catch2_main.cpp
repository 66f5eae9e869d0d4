// The main of clgauge::catch2. It is compiled in the user's project, against their Catch2, v2 or v3.
#if __has_include(<catch2/catch_session.hpp>) && !defined(CLGAUGE_CATCH2_V2)
#include <catch2/catch_session.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <clgauge/detail/test_session.hpp>

#include <algorithm>

namespace {

using clgauge::detail::TestOutcome;
using clgauge::detail::TestSession;

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
using AssertionReply = void;
#else
using ListenerBase = Catch::TestEventListenerBase;
using AssertionReply = bool;
#endif

/// Catch2 enters a test anew for each leaf section and generated value, and each time opens a section of its name.
class Listener : public ListenerBase {
public:
    using ListenerBase::ListenerBase;

    void testRunStarting(const Catch::TestRunInfo& info) override {
        ListenerBase::testRunStarting(info);
        TestSession::run_started();
    }

    void sectionStarting(const Catch::SectionInfo& section) override {
        ListenerBase::sectionStarting(section);
        const std::string name =
            section.name.substr(std::min(section.name.find_first_not_of(' '), section.name.size()));
        if (depth_++ == 0) {
            errors_.clear();
            is_skipped_ = false;
            TestSession::test_started(name);
        } else {
            TestSession::section_started(name);
        }
    }

    AssertionReply assertionEnded(const Catch::AssertionStats& stats) override {
        const Catch::AssertionResult& result = stats.assertionResult;
        is_dying_ = is_dying_ || result.getResultType() == Catch::ResultWas::FatalErrorCondition;
#if CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR >= 303
        is_skipped_ = is_skipped_ || result.getResultType() == Catch::ResultWas::ExplicitSkip;
#endif
        if (!result.isOk() && !is_dying_ && errors_.size() < 100) {
            const Catch::SourceLineInfo place = result.getSourceInfo();
            errors_.push_back(
                std::string{place.file} + ":" + std::to_string(place.line) + ": " +
                (result.hasMessage() ? std::string{result.getMessage()} : result.getExpandedExpression()));
        }
        return static_cast<AssertionReply>(true);
    }

    void sectionEnded(const Catch::SectionStats& stats) override {
        ListenerBase::sectionEnded(stats);
        if (is_dying_) {
            return; // in a signal handler; the files already say that this test crashed
        }
        if (--depth_ > 0) {
            TestSession::section_ended();
            return;
        }
        TestSession::test_ended(stats.assertions.failed > 0                            ? TestOutcome::failed
                                : stats.assertions.failedButOk > 0 && !errors_.empty() ? TestOutcome::expected_failure
                                : is_skipped_                                          ? TestOutcome::skipped
                                                                                       : TestOutcome::passed,
                                errors_);
    }

private:
    int depth_ = 0;
    std::vector<std::string> errors_;
    bool is_skipped_ = false;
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
        return session.run();
    }
    // Catch2 has said what is wrong, but cannot suggest one of our flags.
    for (const std::string& argument : invocation.arguments) {
        const std::string name = argument.substr(0, argument.find('='));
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
