// Tests the strategies of a search, on spaces whose allowed points and optimum are known by construction.
#include "support/catch.hpp"
#include "tune/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

using Objective = std::function<std::optional<double>(const Coordinates&)>;

/// Each axis has the values 0, 1, 2 and so on.
Space grid_of(const std::vector<int>& sizes) {
    Space space;
    for (const int size : sizes) {
        Axis axis{"axis" + std::to_string(space.axes.size()), {}};
        for (int value = 0; value < size; ++value) {
            axis.values.emplace_back(value);
        }
        space.axes.push_back(std::move(axis));
    }
    return space;
}

/// The space has 50 points, of which 30 are allowed.
Space triangle_space() {
    Space space = grid_of({5, 5, 1});
    space.axes.push_back({"layout", {"rows", "columns"}});
    space.allows = [](const Coordinates& point) { return point[0] <= point[1]; };
    return space;
}

double squares_from(const Coordinates& centre, const Coordinates& point) {
    double sum = 0;
    for (std::size_t axis = 0; axis < centre.size(); ++axis) {
        sum += std::pow(static_cast<double>(point[axis]) - centre[axis], 2);
    }
    return sum;
}

double first_two_squared(const Coordinates& point) {
    return squares_from({0, 0}, point);
}

std::vector<Coordinates> points_tried(Search& search, std::size_t budget, const Objective& objective) {
    std::vector<Coordinates> points;
    while (points.size() < budget) {
        const std::optional<Coordinates> point = search.next();
        if (!point) {
            break;
        }
        search.tell(*point, objective(*point));
        points.push_back(*point);
    }
    return points;
}

std::size_t distinct_and_allowed(const Space& space, const std::vector<Coordinates>& points) {
    const std::set<Coordinates> distinct(points.begin(), points.end());
    return static_cast<std::size_t>(std::count_if(distinct.begin(), distinct.end(), space.allows));
}

/// Returns in how many of five searches `optimum` is tried.
int times_found(Strategy strategy, const Space& space, const Objective& objective, const Coordinates& optimum,
                std::size_t budget) {
    int found = 0;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const auto points = points_tried(*make_search(strategy, space, seed), budget, objective);
        found += static_cast<int>(std::count(points.begin(), points.end(), optimum));
    }
    return found;
}

} // namespace

TEST_CASE("every strategy gives each allowed point once, and then none", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random, Strategy::exhaustive);
    const Space space = triangle_space();
    const auto points = points_tried(*make_search(strategy, space, 1), 100, first_two_squared);
    CHECK(points.size() == 30);
    CHECK(distinct_and_allowed(space, points) == 30);
}

TEST_CASE("a search keeps to the points that a space lists", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random, Strategy::exhaustive);
    Space space = grid_of({20, 20});
    for (std::uint32_t i = 0; i < 20; ++i) {
        space.listed.push_back({i, i * 7 % 20});
    }
    auto points = points_tried(*make_search(strategy, space, 1), 100, first_two_squared);
    std::sort(points.begin(), points.end());
    CHECK(points == space.listed);
}

TEST_CASE("an exhaustive search goes in order, the last axis fastest", "[search]") {
    const Space space = grid_of({2, 3});
    CHECK(points_tried(*make_search(Strategy::exhaustive, space, 9), 100, first_two_squared) ==
          std::vector<Coordinates>{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}});
}

TEST_CASE("a space without axes has one point, and one that refuses everything has none", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random, Strategy::exhaustive);
    const auto constant = [](const Coordinates&) { return 1.0; };
    const Space bare;
    CHECK(points_tried(*make_search(strategy, bare, 1), 5, constant).size() == 1);
    Space refusing = grid_of({4, 4});
    refusing.allows = [](const Coordinates&) { return false; };
    CHECK_FALSE(make_search(strategy, refusing, 1)->next());
}

TEST_CASE("the same seed gives the same points, and another seed others", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random);
    const Space space = grid_of({8, 8, 8});
    const auto points = [&](std::uint64_t seed) {
        return points_tried(*make_search(strategy, space, seed), 30, first_two_squared);
    };
    CHECK(points(3) == points(3));
    CHECK(points(3) != points(4));
}

TEST_CASE("a search does not give points that it was told of beforehand", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random, Strategy::exhaustive);
    const Space space = grid_of({18, 18});
    const auto search = make_search(strategy, space, 1);
    for (std::uint32_t i = 0; i < 17 * 18; ++i) { // These are more than the model holds.
        search->tell({i / 18, i % 18}, i);
    }
    const auto points = points_tried(*search, 100, first_two_squared);
    CHECK(points.size() == 18);
    CHECK(std::all_of(points.begin(), points.end(), [](const Coordinates& point) { return point[0] == 17; }));
}

TEST_CASE("a search goes on when every point fails, or gives the same or no number", "[search]") {
    const auto value = GENERATE(
        values<std::optional<double>>({std::nullopt, 0.0, std::nan(""), std::numeric_limits<double>::infinity()}));
    const Space space = triangle_space();
    const auto search = make_search(Strategy::model, space, 1);
    CHECK(distinct_and_allowed(space, points_tried(*search, 100, [&](const Coordinates&) { return value; })) == 30);
}

TEST_CASE("the model finds an optimum at the edge of the points that fail", "[search][simulation]") {
    const auto objective = [](const Coordinates& point) {
        return point[0] > 4 ? std::nullopt : std::optional{squares_from({4, 2, 7}, point)};
    };
    CHECK(times_found(Strategy::model, grid_of({10, 10, 10}), objective, {4, 2, 7}, 50) >= 4);
}

TEST_CASE("the model finds the bottom of a bowl that random points miss", "[search][simulation]") {
    const Space space = grid_of({10, 10, 10, 10});
    const Coordinates bottom{2, 7, 4, 5};
    const auto bowl = [&](const Coordinates& point) { return squares_from(bottom, point); };
    CHECK(times_found(Strategy::model, space, bowl, bottom, 50) >= 4);
    CHECK(times_found(Strategy::random, space, bowl, bottom, 50) <= 1);
}

TEST_CASE("the model leaves a wide valley for a deeper, narrow one", "[search][simulation]") {
    const Coordinates deepest{13, 12, 13};
    const auto valleys = [&](const Coordinates& point) {
        return std::min(20 + squares_from({3, 4, 3}, point), 8 * squares_from(deepest, point));
    };
    CHECK(times_found(Strategy::model, grid_of({16, 16, 16}), valleys, deepest, 140) >= 4);
}

TEST_CASE("a restricted space of 10^9 points, or of too many to count, yields points", "[search]") {
    const auto strategy = GENERATE(Strategy::model, Strategy::random, Strategy::exhaustive);
    Space space = grid_of(std::vector<int>(GENERATE(9U, 20U), 10));
    space.allows = [](const Coordinates& p) { return p[0] == 9 && p[1] == p[2] && p[3] + p[4] == 9; };
    CHECK(distinct_and_allowed(space, points_tried(*make_search(strategy, space, 1), 15, first_two_squared)) == 15);
}

TEST_CASE("the few small points that a limit leaves of a vast space are found", "[search][simulation]") {
    Space space = grid_of(std::vector<int>(9, 100));
    space.allows = [](const Coordinates& point) { return std::accumulate(point.begin(), point.end(), 0U) <= 2; };
    const auto points = points_tried(*make_search(Strategy::model, space, 1), 15, first_two_squared);
    CHECK(distinct_and_allowed(space, points) == 15);
}

TEST_CASE("allowed_near keeps an allowed point and moves a refused one the least", "[search]") {
    Space space = grid_of({10, 10});
    space.axes.push_back({"size", {64, 8, 256, 32, 128}});
    space.allows = [](const Coordinates& point) { return point[2] != 2 && point[2] != 4; };
    CHECK(allowed_near(space, {3, 4, 1}) == Coordinates{3, 4, 1});
    CHECK(allowed_near(space, {3, 4, 2}) == Coordinates{3, 4, 0}); // By value, 64 is the nearest to 256.

    space.listed = {{0, 0, 0}, {4, 5, 0}, {9, 9, 0}};
    CHECK(allowed_near(space, {3, 4, 0}) == Coordinates{4, 5, 0});
}

TEST_CASE("allowed_near moves several axes if it must, and is empty if nothing is allowed", "[search]") {
    Space space = grid_of(std::vector<int>(9, 10));
    space.allows = [](const Coordinates& point) { return point[0] < 5 && point[3] < 2 && point[8] < 7; };
    CHECK(allowed_near(space, Coordinates(9, 9)) == Coordinates{4, 9, 9, 1, 9, 9, 9, 9, 6});

    Space refusing = grid_of({4, 4});
    refusing.allows = [](const Coordinates&) { return false; };
    CHECK_FALSE(allowed_near(refusing, {1, 1}));
}
