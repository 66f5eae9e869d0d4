// Defines the main of clgauge::gtest. It is compiled in the user's project, against their GoogleTest.
#include <clgauge/detail/test_session.hpp>

#include <gtest/gtest.h>

// This symbol is null in a program without GoogleMock, so one main stands in for both gtest_main and gmock_main.
namespace testing {
[[gnu::weak]] void InitGoogleMock(int* argc, char** argv); // NOLINT(readability-identifier-naming)
}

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
    void (*const init_mocks)(int*, char**) = testing::InitGoogleMock;
    if (init_mocks != nullptr) {
        init_mocks(&count, words.data());
    } else {
        testing::InitGoogleTest(&count, words.data());
    }
    // GoogleTest takes out its own flags and ignores the rest, which would hide a slip in one of ours.
    for (const std::string& word : std::vector<std::string>(words.begin() + 1, words.begin() + count)) {
        // The linker drops GoogleMock from a program that has no mock, and its flags then have nothing to change.
        const bool is_for_absent_mocks = init_mocks == nullptr && word.rfind("--gmock_", 0) == 0;
        if (word != "--help" && !is_for_absent_mocks) {
            return TestSession::refuse(word);
        }
    }
    // Our listener comes last, so that it starts after GoogleTest's printer and ends before it.
    testing::UnitTest::GetInstance()->listeners().Append(new Listener);
    return RUN_ALL_TESTS();
}

} // namespace

int main(int argc, char** argv) {
    return TestSession::run(argc, argv, run_gtest);
}
