#include "results/pattern.hpp"

#include <clgauge/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <fmt/format.h>
#include <regex>

namespace clgauge::detail {
namespace {

/// Matching takes time in proportion to the length with repeats written out, and to the power of the lookaheads' depth.
void refuse_explosive(const std::string& text) {
    constexpr std::size_t limit = 1000;
    std::vector<std::pair<double, bool>> groups; // the length before each open one, and whether it is in a lookahead
    double length = 0;
    double last = 0; // of what a repeat would apply to
    for (std::size_t i = 0; i < text.size() && length <= limit; ++i) {
        const char letter = text[i];
        if (letter == '(') {
            const bool looks = text.compare(i, 3, "(?=") == 0 || text.compare(i, 3, "(?!") == 0;
            const bool is_within = !groups.empty() && groups.back().second;
            if (looks && is_within) {
                throw Error{"it has a lookahead inside a lookahead, which could take for ever. Put them side by side"};
            }
            groups.emplace_back(length++, looks || is_within);
        } else if (letter == ')' && !groups.empty()) {
            last = ++length - groups.back().first;
            groups.pop_back();
        } else if (letter == '\\' && text[i + 1] >= '1' && text[i + 1] <= '9') {
            throw Error{"it has a back-reference, which could take for ever. Write the group again"};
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
    if (text.size() > limit || length > limit) {
        throw Error{
            fmt::format("with its repeats written out, it is longer than {} characters, which is the limit", limit)};
    }
}

} // namespace

struct Pattern::Compiled {
    std::regex regex;
};

Pattern::Pattern(std::string text) : text_(std::move(text)) {
#ifdef __GLIBCXX__
    constexpr auto syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;
#else
    constexpr auto syntax = std::regex::ECMAScript;
#endif
    refuse_explosive(text_);
    try {
        compiled_ = std::make_shared<Compiled>(Compiled{std::regex{text_, syntax | std::regex::nosubs}});
    } catch (const std::regex_error& error) {
        const std::string_view cause = error.what();
        throw Error{fmt::format("'{}' is not a valid regex: {}. {}", text_,
                                cause.substr(0, cause.find_last_not_of('.') + 1),
                                text_[0] == '*' ? "Did you mean '." + text_ + "'?"
                                                : "Put \\ before a ( [ { * + or ? that stands for itself")};
    }
}

bool Pattern::is_in(const std::string& name) const {
    return std::regex_search(name, compiled_->regex);
}

} // namespace clgauge::detail
