// Chooses which point to try next. Pure: the same seed and answers give the same points.
#pragma once

#include "options/tune_options.hpp"
#include "tune/space.hpp"

#include <memory>

namespace clgauge::detail {

class Search {
public:
    virtual ~Search() = default;

    /// An allowed point that has not been told of. Empty once there is none, or none can be found.
    virtual std::optional<Coordinates> next() = 0;

    /// Less is better; a point that failed has no value. It need not be one that `next` gave.
    virtual void tell(const Coordinates& point, std::optional<double> value) = 0;
};

/// The space must outlive it.
std::unique_ptr<Search> make_search(Strategy strategy, const Space& space, std::uint64_t seed);

/// `wanted` if it is allowed, or else an allowed point near it, always the same. Empty if none can be found.
std::optional<Coordinates> allowed_near(const Space& space, const Coordinates& wanted);

} // namespace clgauge::detail
