// Chooses which point to try next. The same seed and the same results always give the same points.
#pragma once

#include "options/tune_options.hpp"
#include "tune/space.hpp"

#include <memory>

namespace clgauge::detail {

class Search {
public:
    virtual ~Search() = default;

    /// Returns an allowed point that has not been passed to `tell`, or nothing if none is left or can be found.
    virtual std::optional<Coordinates> next() = 0;

    /// A lower value is better, and a point that failed has none. The point need not be one that `next` gave.
    virtual void tell(const Coordinates& point, std::optional<double> value) = 0;
};

/// The space must outlive the search.
std::unique_ptr<Search> make_search(Strategy strategy, const Space& space, std::uint64_t seed);
/// Makes the search of `Strategy::model`, which tries the point from which a model of the results expects the most.
std::unique_ptr<Search> make_bayesian_search(const Space& space, std::uint64_t seed);

/// Returns `wanted` if it is allowed, or else always the same allowed point near it, if one can be found.
std::optional<Coordinates> allowed_near(const Space& space, const Coordinates& wanted);

} // namespace clgauge::detail
