// Counts through the points of a space, in order or by a random permutation of their indices.
#include "tune/search/sweep.hpp"

namespace clgauge::detail {
namespace {

std::optional<std::uint64_t> sweep_length(const Space& space) {
    if (!space.listed.empty()) {
        return space.listed.size();
    }
    std::uint64_t size = 1;
    for (const Axis& axis : space.axes) {
        if (size > 0 && axis.values.size() > (std::uint64_t{1} << 62) / size) {
            return std::nullopt;
        }
        size *= axis.values.size();
    }
    return size;
}

} // namespace

Sweep::Sweep(const Space& space, std::optional<std::uint64_t> seed)
    : space_(space), random_(seed.value_or(0)), size_(sweep_length(space)) {
    if (size_ && (seed || *size_ > refusal_limit)) {
        keys_ = {random_.bits(), random_.bits(), random_.bits(), random_.bits()};
        while ((std::uint64_t{1} << bits_) < *size_) {
            ++bits_;
        }
    }
}

// Each operation is one-to-one on numbers of `bits_` bits, so the whole is a permutation.
std::uint64_t Sweep::scramble(std::uint64_t index) const {
    const std::uint64_t mask = (std::uint64_t{1} << bits_) - 1;
    for (const std::uint64_t key : keys_) {
        index = (index * (key | 1) + (key >> 32)) & mask;
        index ^= index >> (bits_ + 1) / 2;
    }
    return index;
}

bool Sweep::advance(Coordinates& point) {
    point.resize(space_.axes.size());
    if (!size_) {
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            point[axis] = static_cast<std::uint32_t>(random_.below(space_.axes[axis].values.size()));
        }
        return true;
    }
    if (visited_ == *size_) {
        return false;
    }
    std::uint64_t index = scramble(visited_++);
    while (index >= *size_) { // Following the cycle back into range keeps it a permutation.
        index = scramble(index);
    }
    if (!space_.listed.empty()) {
        point = space_.listed[static_cast<std::size_t>(index)];
        return true;
    }
    for (std::size_t axis = point.size(); axis-- > 0;) {
        const std::uint64_t count = space_.axes[axis].values.size();
        point[axis] = static_cast<std::uint32_t>(index % count);
        index /= count;
    }
    return true;
}

} // namespace clgauge::detail
