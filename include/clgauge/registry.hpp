// Makes an instrument of your own valid in --instruments.
#pragma once

#include <clgauge/instrument.hpp>
#include <clgauge/settings.hpp>

#include <memory>

namespace clgauge::detail {

using InstrumentFactory = std::unique_ptr<Instrument> (*)(const Settings&);

struct InstrumentEntry {
    std::string name;
    InstrumentFactory make = nullptr;
    std::string description;
    bool takes_time_unit = true;
};

CLGAUGE_DETAIL_LAZY
std::vector<InstrumentEntry>& registered_instruments() {
    static std::vector<InstrumentEntry> entries;
    return entries;
}

template <typename T>
std::unique_ptr<Instrument> make_instrument([[maybe_unused]] const Settings& settings) {
    if constexpr (std::is_constructible_v<T, const Settings&>) {
        return std::make_unique<T>(settings);
    } else {
        return std::make_unique<T>();
    }
}

CLGAUGE_DETAIL_LAZY
bool register_instrument(std::string name, InstrumentFactory make) {
    registered_instruments().push_back({std::move(name), make, "registered by this program"});
    return true;
}

} // namespace clgauge::detail

#define CLGAUGE_DETAIL_JOIN_EXPANDED(a, b) a##b
#define CLGAUGE_DETAIL_JOIN(a, b) CLGAUGE_DETAIL_JOIN_EXPANDED(a, b)
#define CLGAUGE_DETAIL_NUMBERED [[maybe_unused]] static const auto CLGAUGE_DETAIL_JOIN(clgauge_registered_, __COUNTER__)
#if defined(__clang__) && __clang_major__ >= 22 // its -Wpedantic warns of __COUNTER__
#define CLGAUGE_DETAIL_UNIQUE \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") \
        CLGAUGE_DETAIL_NUMBERED _Pragma("clang diagnostic pop")
#else
#define CLGAUGE_DETAIL_UNIQUE CLGAUGE_DETAIL_NUMBERED
#endif

/// CLGAUGE_INSTRUMENT("my_counter", MyCounter);
#define CLGAUGE_INSTRUMENT(name, ...) \
    CLGAUGE_DETAIL_UNIQUE = \
        ::clgauge::detail::register_instrument(name, &::clgauge::detail::make_instrument<__VA_ARGS__>)
