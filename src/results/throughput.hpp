// Works out rates from the work that a case declares and the time that it took.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

struct Throughput {
    std::optional<double> bytes_per_second = {};
    std::optional<double> items_per_second = {};
    std::optional<double> flops_per_second = {};
    std::optional<double> bandwidth_share =
        {}; ///< These two are of the device's peaks, and only the kernels have them.
    std::optional<double> arithmetic_share = {};
};

/// Gives no rates for a measurement that is partial, or is not the time of all that work.
inline Throughput throughput_of(const TestResult& test, const Measurement& measurement) {
    const Details& details = measurement.details();
    const bool is_of_one_size = details.subject == Subject::shape && details.bytes;
    if (details.partial || (measurement.kind() != Measurement::Kind::total && !is_of_one_size)) {
        return {};
    }
    // A map or a migration may move nothing, so its size over its time is no bandwidth.
    const bool moves_bytes =
        (details.subject == Subject::transfer || is_of_one_size) && details.name != "map" && details.name != "migrate";
    if (moves_bytes && details.bytes && measurement.sum() > 0) {
        return {static_cast<double>(*details.bytes * 1e9L / measurement.sum())};
    }
    const bool is_whole = details.subject == Subject::wall_time || details.subject == Subject::all_kernels;
    const auto rate = [&](std::optional<std::uint64_t> count) {
        const bool known = is_whole && count && measurement.median() > 0;
        return known ? std::optional{static_cast<double>(*count * 1e9L / measurement.median())} : std::nullopt;
    };
    const auto share = [&](std::optional<std::uint64_t> count, std::optional<double> peak) {
        const std::optional<double> reached = details.subject == Subject::all_kernels ? rate(count) : std::nullopt;
        return reached && peak && *peak >= 1 ? std::optional{*reached / *peak} : std::nullopt;
    };
    return {rate(test.bytes), rate(test.items), rate(test.flops), share(test.bytes, test.peak_bytes_per_second),
            share(test.flops, test.peak_flops_per_second)};
}

} // namespace clgauge::detail
