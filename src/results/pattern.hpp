// A user's regex, which no input can make explode.
#pragma once

#include <memory>
#include <string>

namespace clgauge::detail {

class Pattern {
public:
    /// Throws `Error`.
    explicit Pattern(std::string text);

    bool is_in(const std::string& name) const;
    const std::string& text() const { return text_; }

private:
    struct Compiled;
    std::string text_;
    std::shared_ptr<const Compiled> compiled_;
};

} // namespace clgauge::detail
