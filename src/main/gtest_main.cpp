// The main of clgauge::gtest. It is compiled in the user's project, against their GoogleTest.
#include <clgauge/detail/test_session.hpp>

#include <gtest/gtest.h>

namespace {

using clgauge::detail::TestOutcome;
using clgauge::detail::TestSession;

class Listener : public testing::EmptyTestEventListener {
    void OnTestProgramStart(const testing::UnitTest& /*program*/) override { TestSession::run_started(); }

    void OnTestStart(const testing::TestInfo& test) override {
        TestSession::test_started(std::string{test.test_suite_name()} + "." + test.name());
    }

    void OnTestEnd(const testing::TestInfo& test) override {
        const testing::TestResult& result = *test.result();
        std::vector<std::string> errors;
        for (int i = 0; i < result.total_part_count() && errors.size() < 100; ++i) {
            if (const testing::TestPartResult& part = result.GetTestPartResult(i); part.failed()) {
                const std::string file = part.file_name() != nullptr ? part.file_name() : "";
                errors.push_back((file.empty() ? "" : file + ":" + std::to_string(part.line_number()) + ": ") +
                                 part.summary());
            }
        }
        TestSession::test_ended(result.Failed()    ? TestOutcome::failed
                                : result.Skipped() ? TestOutcome::skipped
                                                   : TestOutcome::passed,
                                errors);
    }
};

int run_gtest(TestSession::Invocation invocation) {
    if (invocation.stop_on_error) {
        invocation.arguments.emplace_back("--gtest_fail_fast");
    }
    std::vector<char*> words;
    words.reserve(invocation.arguments.size() + 1);
    for (std::string& argument : invocation.arguments) {
        words.push_back(argument.data());
    }
    int count = static_cast<int>(words.size());
    words.push_back(nullptr);
    testing::InitGoogleTest(&count, words.data());
    // GoogleTest takes out its own flags and ignores the rest, which would hide a slip in one of ours.
    if (count > 1 && std::string{words[1]} != "--help") {
        return TestSession::refuse(words[1]);
    }
    // Last, so that it starts after the printer and ends before it.
    testing::UnitTest::GetInstance()->listeners().Append(new Listener);
    return RUN_ALL_TESTS();
}

} // namespace

int main(int argc, char** argv) {
    return TestSession::run(argc, argv, run_gtest);
}
