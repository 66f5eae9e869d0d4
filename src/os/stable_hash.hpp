// Computes a hash that is the same on every machine, and so can be stored.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clgauge::detail {

/// This is FNV-1a with 64 bits. The preloaded library uses it too, so it does without fmt.
class StableHash {
public:
    StableHash& add(std::string_view bytes) {
        for (const char byte : bytes) {
            state_ = (state_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
        }
        return *this;
    }

    std::uint64_t value() const { return state_; }

    std::string text() const {
        std::string digits;
        for (int shift = 60; shift >= 0; shift -= 4) {
            digits += "0123456789abcdef"[(state_ >> shift) & 15U];
        }
        return digits;
    }

private:
    std::uint64_t state_ = 0xcbf29ce484222325;
};

} // namespace clgauge::detail
