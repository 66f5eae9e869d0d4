// Runs each version as a frame, and gives the picker the cost of each stint.
#include "adaptive.hpp"

#include <clgauge/region.hpp>

#include <fmt/format.h>

Adaptive::Adaptive(std::string name, std::vector<Version> versions, Meter meter, std::size_t stint, std::size_t retry)
    : name_(std::move(name)), versions_(std::move(versions)), meter_(std::move(meter)), stint_(stint), retry_(retry) {}

void Adaptive::use(const std::string& choice) {
    const auto named = std::find_if(versions_.begin(), versions_.end(),
                                    [&](const Version& version) { return version.name == choice; });
    if (choice == "auto") {
        choice_ = Picker{versions_.size(), retry_};
    } else if (named != versions_.end()) {
        choice_ = static_cast<std::size_t>(named - versions_.begin());
    } else {
        throw std::invalid_argument{fmt::format("{} has no version '{}'", name_, choice)};
    }
    if (meter_.calls() > 0) {
        meter_.end_stint(); // The unfinished stint is dropped, or it would count for the next version.
    }
    fmt::print("{} uses {}\n", name_, choice);
}

const std::string& Adaptive::run(std::size_t iteration) {
    if (meter_.calls() == stint_) {
        finish_stint();
    }
    const Picker* const picker = std::get_if<Picker>(&choice_);
    const Version& version = versions_[picker != nullptr ? picker->next() : std::get<std::size_t>(choice_)];
    const auto frame = [&] {
        const clgauge::Region region{version.name, iteration};
        version.run();
    };
    if (picker != nullptr) {
        meter_.measure(frame);
    } else {
        frame();
    }
    return version.name;
}

void Adaptive::finish_stint() {
    auto& picker = std::get<Picker>(choice_);
    const std::variant<double, clgauge::Unmeasured> cost = meter_.end_stint();
    if (const auto* const gap = std::get_if<clgauge::Unmeasured>(&cost)) {
        fmt::print(stderr, "warning: {} repeats a stint; a longer --stint may help. {}\n", name_, gap->reason);
    } else if (picker.add(std::get<double>(cost))) {
        std::string costs;
        for (std::size_t i = 0; i < versions_.size(); ++i) {
            costs +=
                fmt::format("{} {} {:.4g} {}", i == 0 ? ":" : ",", versions_[i].name, picker.costs()[i], meter_.unit());
        }
        fmt::print("{} picks {}{}\n", name_, versions_[picker.next()].name, costs);
    }
}
