// Visits each point of a space once, allowed or not, without storing any.
#pragma once

#include "tune/search/random.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

class Sweep {
public:
    /// After this many refused points in a row, a search assumes that no allowed one is left.
    static constexpr std::size_t refusal_limit = std::size_t{1} << 22;

    /// Without a seed it goes in order, unless the space is so large that a refused stretch could outlast
    /// `refusal_limit`.
    Sweep(const Space& space, std::optional<std::uint64_t> seed);

    /// Returns false at the end. A space too large to count has no end, and its points are drawn independently.
    bool advance(Coordinates& point);

private:
    std::uint64_t scramble(std::uint64_t index) const;

    const Space& space_;
    SearchRandom random_;
    std::optional<std::uint64_t> size_;
    std::uint64_t visited_ = 0;
    std::vector<std::uint64_t> keys_; ///< There are none when the sweep goes in order.
    unsigned bits_ = 1;
};

} // namespace clgauge::detail
