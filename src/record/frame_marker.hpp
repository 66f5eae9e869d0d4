// Reads the value of --frame-kernel: a kernel's name, and after a colon how often a frame launches it.
#pragma once

#include "os/strings.hpp"

#include <cstdint>

namespace clgauge::detail {

class FrameMarker {
public:
    explicit FrameMarker(std::string_view text) : text_(text), colon_(text.rfind(':')) {
        // The names of C++ kernels may hold "::".
        colon_ = has_count() && colon_ > 0 && text[colon_ - 1] == ':' ? std::string_view::npos : colon_;
    }

    std::string_view kernel() const { return text_.substr(0, colon_); }
    bool has_count() const { return colon_ != std::string_view::npos; }
    std::uint32_t launches_a_frame() const {
        return has_count() ? parse_exactly<std::uint32_t>(text_.substr(colon_ + 1)).value_or(1) : 1;
    }

private:
    std::string_view text_;
    std::size_t colon_;
};

} // namespace clgauge::detail
