// Host code of several characters, whose work is in proportion to its argument.
#pragma once

#include <clgauge/keep.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <random>
#include <vector>

/// A chain in which each step needs the last, so its time does not depend on where its code lies.
inline void mix(std::uint64_t& state, std::size_t steps) {
    for (; steps > 0; --steps) {
        state = (state ^ (state >> 29U)) * 0xBF58476D1CE4E5B9;
        state = (state ^ (state >> 31U)) * 0x94D049BB133111EB;
    }
    clgauge::keep(state);
}

inline std::vector<std::uint32_t> shuffled(std::size_t count) {
    std::vector<std::uint32_t> values(count);
    std::iota(values.begin(), values.end(), 0);
    std::shuffle(values.begin(), values.end(), std::mt19937{1});
    return values;
}

inline void sum_lines(const std::vector<std::uint32_t>& values) {
    std::uint32_t sum = 0;
    for (std::size_t place = 0; place < values.size(); place += 16) {
        sum += values[place];
    }
    clgauge::keep(sum);
}

inline void fill_map(const std::vector<std::uint32_t>& keys) {
    std::map<std::uint32_t, std::uint32_t> map;
    for (const std::uint32_t key : keys) {
        map[key] = key;
    }
    clgauge::keep(map);
}

inline void allocate(std::size_t blocks) {
    for (; blocks > 0; --blocks) {
        clgauge::keep(std::vector<char>(64 + blocks % 7 * 100).data());
    }
}
