#include "results/pattern.hpp"

#include <clgauge/error.hpp>
#include <clgauge/instruments/cpu_clock.hpp>

#include <algorithm>
#include <cstdlib>
#include <fmt/format.h>
#include <optional>
#include <regex>

namespace clgauge::detail {
namespace {

constexpr std::size_t longest_pattern = 1000;
constexpr std::chrono::seconds longest_search{2};
constexpr std::uintptr_t most_stack = 2'000'000;

/// Returns its length with repeats such as {8} written out, which is about the number of the automaton's states.
double unrolled_length(const std::string& text) {
    std::vector<double> before_groups;
    double length = 0;
    double last = 0; // This is the length of what a repeat would apply to.
    for (std::size_t i = 0; i < text.size() && length <= longest_pattern; ++i) {
        const char letter = text[i];
        if (letter == '(') {
            before_groups.push_back(length++);
        } else if (letter == ')' && !before_groups.empty()) {
            last = ++length - before_groups.back();
            before_groups.pop_back();
        } else if (letter == '{') {
            char* rest = nullptr;
            const unsigned long least = std::strtoul(&text[i + 1], &rest, 10);
            const unsigned long most = *rest == ',' ? std::strtoul(rest + 1, nullptr, 10) : 0;
            const double more = last * static_cast<double>(std::max({least, most, 1UL}) - 1);
            length += more;
            last += more;
            i = std::min(text.find('}', i), text.size());
        } else {
            i += letter == '\\' ? 1U : 0U;
            while (letter == '[' && ++i < text.size() && text[i] != ']') {
                i += text[i] == '\\' ? 1U : 0U;
            }
            last = letter == '*' || letter == '+' || letter == '?' ? last + 1 : 1;
            ++length;
        }
    }
    return length;
}

/// libstdc++ limits neither the time of a search nor its recursion, so each comparison of two positions checks both.
/// libc++ searches a copy of the name, and has a limit of its own.
class SearchBudget {
public:
    void spend() {
        if (top_ > stack_position() + most_stack || (++steps_ % 65536 == 0 && is_out_of_time())) {
            throw std::regex_error{std::regex_constants::error_complexity};
        }
    }

private:
    /// The clock is first read only once a search has proved long.
    bool is_out_of_time() {
        const CpuClock::time_point now = CpuClock::now();
        start_ = start_.value_or(now);
        return now - *start_ > longest_search;
    }

    static std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

    std::uintptr_t top_ = stack_position();
    std::uint64_t steps_ = 0;
    std::optional<CpuClock::time_point> start_;
};

struct CountedPosition {
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char& operator*() const { return *letter; }
    CountedPosition& operator++() { return ++letter, *this; }
    CountedPosition& operator--() { return --letter, *this; }
    CountedPosition operator++(int) { return {letter++, budget}; }
    CountedPosition operator--(int) { return {letter--, budget}; }
    bool operator!=(const CountedPosition& other) const { return !(*this == other); }
    bool operator==(const CountedPosition& other) const {
        if (budget != nullptr) {
            budget->spend();
        }
        return letter == other.letter;
    }

    const char* letter = nullptr;
    SearchBudget* budget = nullptr;
};

} // namespace

struct Pattern::Compiled {
    std::regex regex;
};

Pattern::Pattern(std::string text) : text_(std::move(text)) {
    if (text_.size() > longest_pattern || unrolled_length(text_) > longest_pattern) {
        throw Error{fmt::format("with its repeats written out, it is longer than {} characters, which is the limit",
                                longest_pattern)};
    }
    try {
        // A search tries every start anyway, so a leading .* would only multiply its work.
        const bool starts_with_anything = text_.compare(0, 2, ".*") == 0 && text_.find_first_of("?*+{", 2) != 2;
        compiled_ = std::make_shared<Compiled>(Compiled{std::regex{text_.substr(starts_with_anything ? 2 : 0)}});
    } catch (const std::regex_error& error) {
        const std::string_view cause = error.what();
        throw Error{fmt::format("'{}' is not a valid regex: {}. {}", text_,
                                cause.substr(0, cause.find_last_not_of('.') + 1),
                                text_[0] == '*' ? "Did you mean '." + text_ + "'?"
                                                : "Put \\ before a ( [ { * + or ? that stands for itself")};
    }
}

bool Pattern::is_in(const std::string& name) const {
    SearchBudget budget;
    try {
        return std::regex_search(CountedPosition{name.data(), &budget},
                                 CountedPosition{name.data() + name.size(), &budget}, compiled_->regex);
    } catch (const std::regex_error&) {
        throw Error{
            fmt::format("the regex '{}' takes too long on '{:.200}'. Write it with fewer repeats that can match the "
                        "same text, such as 'a+' in place of '(a+)+'.",
                        text_, name)};
    }
}

} // namespace clgauge::detail
