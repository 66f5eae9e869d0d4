#include "tune/search/model.hpp"

#include "tune/search/process.hpp"
#include "tune/search/untried.hpp"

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

/// Ranks, so that neither the unit nor a hopeless point matters; their logarithms, so that the best stand apart.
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

/// The points at least `radius` from `centre`.
struct SearchOutskirts {
    const AxisOrders& axes;
    Coordinates centre;
    double radius = 0;

    bool contains(const Coordinates& point) const { return distance_along(axes, point, centre) >= radius; }
};

class ModelSearch final : public Search {
public:
    ModelSearch(const Space& space, std::uint64_t seed)
        : untried_(space, seed), random_(~seed), process_(untried_.axes()) {}

    std::optional<Coordinates> next() override {
        const bool informed = told_ >= random_start && best_ != failed;
        const std::optional<Coordinates> point = informed ? most_promising() : std::nullopt;
        return point ? point : untried_.any();
    }

    void tell(const Coordinates& point, std::optional<double> value) override {
        if (!untried_.remove(point)) {
            return;
        }
        ++told_;
        points_.push_back(point);
        values_.push_back(value && !std::isnan(*value) ? *value : failed);
        stalled_ = values_.back() < best_ ? 0 : stalled_ + 1;
        best_ = std::min(best_, values_.back());
        if (points_.size() > capacity) {
            forget();
        }
    }

private:
    static constexpr std::size_t random_start = 10;
    static constexpr std::size_t stall_limit = 10; ///< results without a new best, before it also looks elsewhere
    static constexpr std::size_t capacity = 256;   ///< of the model, whose cost grows with the cube
    static constexpr std::size_t leader_count = 10;
    static constexpr std::size_t neighbour_count = 200;
    static constexpr std::size_t wanderer_count = 150;
    static constexpr std::size_t stranger_count = 200;
    static constexpr double failed = std::numeric_limits<double>::infinity();

    std::vector<std::size_t> best_first() const {
        std::vector<std::size_t> order(values_.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return values_[a] < values_[b]; });
        return order;
    }

    /// Keeps the best and the newest. Many go at once, since the model is then built afresh.
    void forget() {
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

    /// Where this step may look. Once the search stalls, every other step leaves out what lies nearest the best: by
    /// turns a half and four fifths of the space, as judged by `sample`. Another region then need only beat its own
    /// best to be climbed.
    SearchOutskirts ground_for_step(const Coordinates& best, const std::vector<Coordinates>& sample) const {
        SearchOutskirts ground{untried_.axes(), best};
        if (stalled_ >= stall_limit && told_ % 2 == 0 && !sample.empty()) {
            std::vector<double> distances;
            distances.reserve(sample.size());
            for (const Coordinates& point : sample) {
                distances.push_back(distance_along(ground.axes, point, best));
            }
            std::sort(distances.begin(), distances.end());
            ground.radius = distances[told_ % 4 == 0 ? sample.size() * 4 / 5 : sample.size() / 2];
        }
        return ground;
    }

    /// Untried points on that ground: those that differ from a leader on one axis or on a few, and the strangers.
    std::vector<Coordinates> candidates(const SearchOutskirts& ground, const std::vector<std::size_t>& leaders,
                                        const std::vector<Coordinates>& strangers) {
        const AxisOrders& axes = untried_.axes();
        std::vector<Coordinates> points;
        PointSet seen;
        const auto offer = [&](const Coordinates& point) {
            if (ground.contains(point) && untried_.contains(point) && seen.insert(point).second) {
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
        const std::size_t enough = points.size() + wanderer_count;
        for (std::size_t attempt = 0; attempt < 4 * wanderer_count && points.size() < enough; ++attempt) {
            const Coordinates& leader = points_[leaders[random_.below(1 + random_.below(leaders.size()))]];
            offer(wander_from(axes, leader, 2 + random_.below(3), random_));
        }
        std::for_each(strangers.begin(), strangers.end(), offer);
        return points;
    }

    /// Lessons cost the most, so they thin out as the model grows. A resumed search catches up two at a time.
    void update_model(const std::vector<float>& scores) {
        process_.fit(points_, scores);
        for (int lessons = 0; lessons < 2 && told_ >= next_lesson_; ++lessons) {
            process_.learn();
            next_lesson_ += 1 + std::min(next_lesson_, capacity) / 40;
        }
    }

    std::optional<Coordinates> most_promising() {
        const std::vector<Coordinates> strangers = untried_.sample(stranger_count);
        const std::vector<std::size_t> order = best_first();
        const SearchOutskirts ground = ground_for_step(points_[order.front()], strangers);
        std::vector<std::size_t> leaders;
        for (std::size_t i = 0; i < order.size() && leaders.size() < leader_count; ++i) {
            if (ground.contains(points_[order[i]])) {
                leaders.push_back(order[i]);
            }
        }
        if (leaders.empty()) { // nothing has been tried that far out
            const auto far = std::find_if(strangers.begin(), strangers.end(),
                                          [&](const Coordinates& point) { return ground.contains(point); });
            return far != strangers.end() ? std::optional{*far} : std::nullopt;
        }
        const std::vector<float> scores = log_ranks_of(values_);
        update_model(scores);
        const std::vector<Coordinates> points = candidates(ground, leaders, strangers);
        const std::vector<Prediction> predictions = process_.predict(points);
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

    Untried untried_;
    SearchRandom random_;
    GaussianProcess process_;
    std::vector<Coordinates> points_; ///< those the model knows, oldest first
    std::vector<double> values_;
    double best_ = failed;
    std::size_t told_ = 0;
    std::size_t stalled_ = 0; ///< results since the best
    std::size_t next_lesson_ = 0;
};

} // namespace

std::unique_ptr<Search> make_model_search(const Space& space, std::uint64_t seed) {
    return std::make_unique<ModelSearch>(space, seed);
}

} // namespace clgauge::detail
