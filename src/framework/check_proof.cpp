#include "framework/check_proof.hpp"

#include "os/crash_note.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// The check is meant to fail here, which it may also do by an exception or through `Test::expect`.
bool passes_unreported(TestState& state, const Implementation& implementation) {
    std::vector<std::string> errors;
    std::vector<std::string> infos;
    const auto swap_messages = [&] {
        const std::lock_guard guard{state.messages};
        state.result.errors.swap(errors);
        state.result.infos.swap(infos);
    };
    swap_messages();
    bool passes = false;
    try {
        passes = implementation.check().passed;
    } catch (...) {
        passes = false;
    }
    swap_messages();
    state.measurer.forget_earlier_commands();
    take_builds();
    return passes && errors.empty();
}

} // namespace

std::optional<std::string> why_check_proves_nothing(TestState& state, const Implementation& implementation) {
    if (!implementation.check.looks_at_anything()) {
        return std::nullopt;
    }
    if (implementation.set_up) {
        implementation.set_up();
    }
    state.measurer.wait()();
    state.collect_builds();
    const CrashNote note{fmt::format("error: the check of '{}' crashed. It is also called before the body has run, so "
                                     "have it return false while there is no output.\n",
                                     printable(implementation.name))};
    // A check that clears the output once it has read it passes only the first time, and does prove something.
    for (int call = 0; call < 2; ++call) {
        if (!passes_unreported(state, implementation)) {
            return std::nullopt;
        }
    }
    return fmt::format("the check of '{}' passes before its body has run, so it proves nothing. {}",
                       implementation.name, causes_of_a_right_output);
}

} // namespace clgauge::detail
