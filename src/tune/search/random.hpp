// Draws random numbers that are the same with every C++ library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace clgauge::detail {

class SearchRandom {
public:
    explicit SearchRandom(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }

    /// The remainder's bias is below 2^-32 for any count that fits in memory.
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(engine_() % count); }

private:
    std::mt19937_64 engine_;
};

} // namespace clgauge::detail
