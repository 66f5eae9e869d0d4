// Makes random input, which --seed makes repeatable.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

inline std::vector<float> random_floats(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 generator{seed};
    std::uniform_real_distribution<float> between{0.0F, 1.0F};
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [&] { return between(generator); });
    return values;
}
