#include "compare/process_length.hpp"

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

/// Returns how many times its median a total's mean is, which slow calls raise.
double mean_over_median(const TestResult& test, Subject subject) {
    const Measurement* const total = test.total_of(subject);
    return total != nullptr && total->median() > 0 ? total->mean() / total->median().as<double>() : 1;
}

} // namespace

void ProcessLength::begin_long(std::size_t cases) {
    long_time_ = std::clamp<Nanoseconds>(Nanoseconds{1500ms} / static_cast<std::int64_t>(cases), 50ms, 500ms);
    long_pairs_left_ = 1;
}

Nanoseconds ProcessLength::max_time() const {
    return std::max(std::clamp<Nanoseconds>(starting_ / 2, 4ms, 200ms), is_long() ? long_time_ : 0ms);
}

void ProcessLength::learn_shape(const TestResult& before, const TestResult& after, double threshold) {
    bool has_slow_calls = false;
    for (const Subject subject : {Subject::wall_time, Subject::all_kernels, Subject::all_transfers}) {
        const double old_excess = mean_over_median(before, subject);
        const double new_excess = mean_over_median(after, subject);
        // Where both sides have them, a short process of one side might always meet one that the other never does.
        has_slow_calls = has_slow_calls || new_excess > (1 + threshold) * old_excess || old_excess > 1.5;
    }
    long_pairs_left_ = has_slow_calls ? 2 : long_pairs_left_ - (is_long() ? 1 : 0);
}

} // namespace clgauge::detail
