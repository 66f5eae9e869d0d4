// Searches by Bayesian optimisation: a Gaussian process models the results, and expected improvement picks a point.
#include "tune/search/search.hpp"

#include "tune/search/gaussian_process.hpp"
#include "tune/search/untried_points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clgauge::detail {
namespace {

double expected_improvement(const Prediction& prediction, double best) {
    constexpr double root_two_pi = 2.5066282746310002;
    const double z = (best - prediction.mean) / prediction.deviation;
    return prediction.deviation * (z * std::erfc(-z / std::sqrt(2.0)) / 2 + std::exp(-z * z / 2) / root_two_pi);
}

/// With ranks, neither the unit nor a hopeless point matters. Their logarithms make the best points stand apart.
std::vector<float> log_ranks_of(const std::vector<double>& values) {
    std::vector<double> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    std::vector<float> scores;
    for (const double value : values) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
        const auto rank = static_cast<float>((first - sorted.begin()) + (last - sorted.begin()) - 1) / 2;
        scores.push_back(std::log(rank + 3));
    }
    return scores;
}

/// Contains the points that are at least `radius` from `centre`.
struct SearchRegion {
    const AxisOrders& axes;
    Coordinates centre;
    double radius = 0;

    bool contains(const Coordinates& point) const { return distance_along(axes, point, centre) >= radius; }
};

class BayesianSearch final : public Search {
public:
    BayesianSearch(const Space& space, std::uint64_t seed)
        : untried_(space, seed), random_(~seed), model_(untried_.axes()) {}

    std::optional<Coordinates> next() override {
        const bool informed = result_count_ >= initial_points && best_ != failed;
        const std::optional<Coordinates> point = informed ? most_promising() : std::nullopt;
        return point ? point : untried_.any();
    }

    void tell(const Coordinates& point, std::optional<double> value) override {
        if (!untried_.remove(point)) {
            return;
        }
        ++result_count_;
        points_.push_back(point);
        values_.push_back(value && !std::isnan(*value) ? *value : failed);
        stalled_ = values_.back() < best_ ? 0 : stalled_ + 1;
        best_ = std::min(best_, values_.back());
        if (points_.size() > capacity) {
            drop_points();
        }
    }

private:
    static constexpr std::size_t initial_points = 10;
    static constexpr std::size_t stall_limit = 10; ///< After so many results with no new best, it looks further.
    static constexpr std::size_t capacity = 256;   ///< The model's cost grows with the cube of its points.
    static constexpr std::size_t leader_count = 10;
    static constexpr std::size_t neighbour_count = 200;
    static constexpr std::size_t walk_count = 150;
    static constexpr std::size_t random_count = 200;
    static constexpr double failed = std::numeric_limits<double>::infinity();

    std::vector<std::size_t> best_first() const {
        std::vector<std::size_t> order(values_.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return values_[a] < values_[b]; });
        return order;
    }

    /// Keeps the best and the newest points. Many are dropped at once, since the model must then be built afresh.
    void drop_points() {
        std::vector<std::size_t> order = best_first();
        std::sort(order.begin() + capacity / 4, order.end(), std::greater<>{});
        order.resize(capacity * 7 / 8);
        std::sort(order.begin(), order.end());
        for (std::size_t i = 0; i < order.size(); ++i) {
            points_[i].swap(points_[order[i]]);
            values_[i] = values_[order[i]];
        }
        points_.resize(order.size());
        values_.resize(order.size());
    }

    /// Returns where this step may look. Once the search stalls, every other step leaves out what lies nearest the
    /// best point: by turns a half and four fifths of the space, as judged by `sample`. A point in another region then
    /// need only beat the best of that region to be followed up.
    SearchRegion region_for_step(const Coordinates& best, const std::vector<Coordinates>& sample) const {
        SearchRegion region{untried_.axes(), best};
        if (stalled_ >= stall_limit && result_count_ % 2 == 0 && !sample.empty()) {
            std::vector<double> distances;
            distances.reserve(sample.size());
            for (const Coordinates& point : sample) {
                distances.push_back(distance_along(region.axes, point, best));
            }
            std::sort(distances.begin(), distances.end());
            region.radius = distances[result_count_ % 4 == 0 ? sample.size() * 4 / 5 : sample.size() / 2];
        }
        return region;
    }

    /// Returns untried points in the region: those that differ from a leader on one or a few axes, and random ones.
    std::vector<Coordinates> candidates(const SearchRegion& region, const std::vector<std::size_t>& leaders,
                                        const std::vector<Coordinates>& random_points) {
        const AxisOrders& axes = untried_.axes();
        std::vector<Coordinates> points;
        PointSet seen;
        const auto offer = [&](const Coordinates& point) {
            if (region.contains(point) && untried_.contains(point) && seen.insert(point).second) {
                points.push_back(point);
            }
        };
        for (std::size_t i = 0; i < leaders.size() && points.size() < neighbour_count; ++i) {
            const Coordinates& leader = points_[leaders[i]];
            for (std::size_t axis = 0; axis < axes.size(); ++axis) {
                Coordinates point = leader;
                for (const std::uint32_t index : axes[axis].alternatives(leader[axis], random_)) {
                    point[axis] = index;
                    offer(point);
                }
            }
        }
        const std::size_t enough = points.size() + walk_count;
        for (std::size_t attempt = 0; attempt < 4 * walk_count && points.size() < enough; ++attempt) {
            const Coordinates& leader = points_[leaders[random_.below(1 + random_.below(leaders.size()))]];
            offer(random_walk(axes, leader, 2 + random_.below(3), random_));
        }
        std::for_each(random_points.begin(), random_points.end(), offer);
        return points;
    }

    /// Training costs the most, so it gets rarer as the model grows. A resumed search catches up two steps at a time.
    void update_model(const std::vector<float>& scores) {
        model_.fit(points_, scores);
        for (int steps = 0; steps < 2 && result_count_ >= next_training_; ++steps) {
            model_.train();
            next_training_ += 1 + std::min(next_training_, capacity) / 40;
        }
    }

    std::optional<Coordinates> most_promising() {
        const std::vector<Coordinates> random_points = untried_.sample(random_count);
        const std::vector<std::size_t> order = best_first();
        const SearchRegion region = region_for_step(points_[order.front()], random_points);
        std::vector<std::size_t> leaders;
        for (std::size_t i = 0; i < order.size() && leaders.size() < leader_count; ++i) {
            if (region.contains(points_[order[i]])) {
                leaders.push_back(order[i]);
            }
        }
        if (leaders.empty()) { // Nothing has been tried that far out.
            const auto far = std::find_if(random_points.begin(), random_points.end(),
                                          [&](const Coordinates& point) { return region.contains(point); });
            return far != random_points.end() ? std::optional{*far} : std::nullopt;
        }
        const std::vector<float> scores = log_ranks_of(values_);
        update_model(scores);
        const std::vector<Coordinates> points = candidates(region, leaders, random_points);
        const std::vector<Prediction> predictions = model_.predict(points);
        std::optional<Coordinates> choice;
        double most = -1;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double gain = expected_improvement(predictions[i], scores[leaders.front()]);
            if (gain > most) {
                most = gain;
                choice = points[i];
            }
        }
        return choice;
    }

    UntriedPoints untried_;
    SearchRandom random_;
    GaussianProcess model_;
    std::vector<Coordinates> points_; ///< The model knows these, and the oldest is first.
    std::vector<double> values_;
    double best_ = failed;
    std::size_t result_count_ = 0;
    std::size_t stalled_ = 0; ///< It counts the results since the best one.
    std::size_t next_training_ = 0;
};

} // namespace

std::unique_ptr<Search> make_bayesian_search(const Space& space, std::uint64_t seed) {
    return std::make_unique<BayesianSearch>(space, seed);
}

} // namespace clgauge::detail
