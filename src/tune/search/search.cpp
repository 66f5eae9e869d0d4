#include "tune/search/search.hpp"

#include "tune/search/model.hpp"
#include "tune/search/untried.hpp"

namespace clgauge::detail {
namespace {

/// Takes no notice of the values.
class BlindSearch final : public Search {
public:
    BlindSearch(const Space& space, std::optional<std::uint64_t> seed) : untried_(space, seed) {}

    std::optional<Coordinates> next() override { return untried_.any(); }
    void tell(const Coordinates& point, std::optional<double> /*value*/) override { untried_.remove(point); }

private:
    Untried untried_;
};

} // namespace

std::unique_ptr<Search> make_search(Strategy strategy, const Space& space, std::uint64_t seed) {
    if (strategy == Strategy::model) {
        return make_model_search(space, seed);
    }
    return std::make_unique<BlindSearch>(space, strategy == Strategy::random ? std::optional{seed} : std::nullopt);
}

} // namespace clgauge::detail
