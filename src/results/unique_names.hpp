// Keeps results of one name apart: `name`, `name#2` and so on.
#pragma once

#include "results/text.hpp"

#include <unordered_map>

namespace clgauge::detail {

class UniqueNames {
public:
    /// Returns the name that `take` would give, without taking it.
    std::string next(const std::string& wanted) {
        const std::string base = valid_utf8(wanted);
        std::string name = base;
        while (repeats_.count(name) != 0 &&
               repeats_.count(name = base + "#" + std::to_string(repeats_[base] + 1)) != 0) {
            ++repeats_[base];
        }
        return name;
    }

    std::string take(const std::string& wanted) {
        std::string name = next(wanted);
        repeats_[name] = 1;
        return name;
    }

private:
    std::unordered_map<std::string, std::size_t> repeats_;
};

} // namespace clgauge::detail
