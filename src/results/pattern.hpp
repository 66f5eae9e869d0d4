// A user's regex, which no input can make run for ever.
#pragma once

#include <memory>
#include <string>

namespace clgauge::detail {

class Pattern {
public:
    /// Throws `Error` if the text is no ECMAScript regex, or is too long.
    explicit Pattern(std::string text);

    /// Throws `Error` if the search takes too long.
    bool is_in(const std::string& name) const;
    const std::string& text() const { return text_; }

private:
    struct Compiled;
    std::string text_;
    std::shared_ptr<const Compiled> compiled_;
};

} // namespace clgauge::detail
