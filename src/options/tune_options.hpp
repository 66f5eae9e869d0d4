// Holds what the flags say about a search.
#pragma once

#include "os/steady_time.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

/// The search ends when either limit is reached.
struct TuneBudget {
    std::optional<std::uint64_t> evaluations;
    std::optional<Nanoseconds> time;
};

enum class Strategy { model, random, exhaustive };
inline constexpr std::array strategy_names{"model", "random", "exhaustive"};

enum class DecimalMark { unknown, point, comma };

struct TuneOptions {
    bool searches = false;
    TuneBudget budget;
    std::string objective;
    Strategy strategy = Strategy::model;
    std::string log;
    std::string presets;
    std::vector<std::string> restrictions;
    std::string replay;
    DecimalMark decimal = DecimalMark::unknown;
};

} // namespace clgauge::detail
