#include "framework/pattern.hpp"

#include <clgauge/error.hpp>

#include <fmt/format.h>
#include <regex>

namespace clgauge::detail {

struct Pattern::Compiled {
    std::regex regex;
};

Pattern::Pattern(std::string text) : text_(std::move(text)) {
    constexpr std::size_t limit = 1000;
#ifdef __GLIBCXX__
    constexpr auto syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;
#else
    constexpr auto syntax = std::regex::ECMAScript;
#endif
    if (text_.size() > limit) {
        throw Error{fmt::format("it is longer than {} characters, which is the limit", limit)};
    }
    try {
        compiled_ = std::make_shared<Compiled>(Compiled{std::regex{text_, syntax}});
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
