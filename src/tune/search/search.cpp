// Makes the search for each strategy.
#include "tune/search/search.hpp"

#include "tune/search/untried_points.hpp"

namespace clgauge::detail {
namespace {

/// Tries points in order or at random, and takes no notice of their values.
class SweepSearch final : public Search {
public:
    SweepSearch(const Space& space, std::optional<std::uint64_t> seed) : untried_(space, seed) {}

    std::optional<Coordinates> next() override { return untried_.any(); }
    void tell(const Coordinates& point, std::optional<double> /*value*/) override { untried_.remove(point); }

private:
    UntriedPoints untried_;
};

} // namespace

std::unique_ptr<Search> make_search(Strategy strategy, const Space& space, std::uint64_t seed) {
    if (strategy == Strategy::model) {
        return make_bayesian_search(space, seed);
    }
    return std::make_unique<SweepSearch>(space, strategy == Strategy::random ? std::optional{seed} : std::nullopt);
}

} // namespace clgauge::detail
