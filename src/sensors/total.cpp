// Picks rails greedily, the healthiest and most preferred first, and finds what their total lacks.
#include "sensors/total.hpp"

#include "os/strings.hpp"

#include <numeric>

namespace clgauge::detail {
namespace {

bool holds(const Coverage& outer, const Coverage& inner) {
    return starts_with(inner.path, outer.path) && (outer.peers.empty() || outer.peers != inner.peers);
}

std::vector<bool> choose_greedily(const std::vector<Candidate>& rails, Health worst) {
    std::vector<std::size_t> order(rails.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::size_t i) {
        return std::pair{rails[i].health, rails[i].coverage.value_or(Coverage{}).preference};
    };
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
    std::vector<bool> counts(rails.size());
    for (const std::size_t i : order) {
        const auto overlaps = [&](std::size_t other) {
            return counts[other] && (holds(*rails[other].coverage, *rails[i].coverage) ||
                                     holds(*rails[i].coverage, *rails[other].coverage));
        };
        counts[i] = rails[i].coverage && rails[i].health <= worst && std::none_of(order.begin(), order.end(), overlaps);
    }
    return counts;
}

} // namespace

Candidate candidate_of(const FoundRail& rail, const EnergyTrace& trace, bool works) {
    const bool reads_zero = trace.last_value() == 0.0;
    if (!works && reads_zero && !trace.is_counter() && trace.swing() == 0) {
        return {std::nullopt, Health::at_zero}; // The rail is unused, so a total does not lack it.
    }
    return {rail.coverage, rail.rail == nullptr ? Health::unreadable
                           : works              ? Health::works
                           : reads_zero         ? Health::at_zero
                                                : Health::silent};
}

TotalChoice choose_total(std::vector<Candidate> rails, Health worst) {
    // A rail that may overlap anything is the total only when it is alone.
    const auto known = std::count_if(rails.begin(), rails.end(), [](const Candidate& rail) { return rail.coverage; });
    for (Candidate& rail : rails) {
        if (known > 1 && rail.coverage && rail.coverage->preference == Preference::unknown) {
            rail.coverage.reset();
        }
    }
    TotalChoice choice{choose_greedily(rails, worst), {}};
    std::vector<Candidate> if_all_worked = rails;
    for (Candidate& rail : if_all_worked) {
        rail.health = rail.health == Health::at_zero ? Health::silent : Health::works;
    }
    const std::vector<bool> ideal = choose_greedily(if_all_worked, Health::silent);
    for (std::size_t i = 0; i < rails.size(); ++i) {
        bool is_covered = !ideal[i] || choice.counts[i];
        for (std::size_t other = 0; !is_covered && other < rails.size(); ++other) {
            is_covered = choice.counts[other] && holds(*rails[other].coverage, *rails[i].coverage);
        }
        if (!is_covered) {
            choice.lacks.push_back(i);
        }
    }
    return choice;
}

} // namespace clgauge::detail
