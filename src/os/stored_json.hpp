// The one type in which JSON is read. Each further type would have the whole parser compiled again.
#pragma once

#include <clgauge/error.hpp>

#include <nlohmann/json.hpp>

namespace clgauge::detail {

/// The library would cast any number to an integer, even one that does not fit.
template <typename T, typename = void>
struct RangeChecked : nlohmann::adl_serializer<T> {
    template <typename AnyJson>
    static void from_json(const AnyJson& json, T& value) {
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            const long double number = json.template get<long double>();
            if (number < std::numeric_limits<T>::min() || number > std::numeric_limits<T>::max()) {
                throw Error{json.dump() + " is out of range"};
            }
        }
        nlohmann::from_json(json, value);
    }
};

using StoredJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                        std::allocator, RangeChecked>;

} // namespace clgauge::detail
