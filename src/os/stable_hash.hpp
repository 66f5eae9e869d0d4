// A hash that is the same on every machine, for what is stored.
#pragma once

#include <cstdint>
#include <fmt/format.h>
#include <string_view>

namespace clgauge::detail {

/// FNV-1a.
class StableHash {
public:
    StableHash& add(std::string_view bytes) {
        for (const char byte : bytes) {
            state_ = (state_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
        }
        return *this;
    }

    std::string text() const { return fmt::format("{:016x}", state_); }

private:
    std::uint64_t state_ = 0xcbf29ce484222325;
};

} // namespace clgauge::detail
