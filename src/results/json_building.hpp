// What every writer of JSON shares.
#pragma once

#include <clgauge/point.hpp>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

namespace clgauge::detail {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline Json to_json(Number number) {
    if (!number.is_integer()) {
        return number.as<double>();
    }
    return number < 0 ? Json(number.as<std::int64_t>()) : Json(number.as<std::uint64_t>());
}

Json to_json(const Point::Entries& parameters);

/// Without the search for the key that an ordered object makes, which would be quadratic.
inline void append(Json& object, const std::string& key, Json value) {
    object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

/// An ordered object copies all that it holds each time that it grows, since its keys are const.
inline Json object_with_room(std::size_t members) {
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(members);
    return object;
}

template <typename T>
void set_known(Json& object, const char* key, const std::optional<T>& value) {
    if (value) {
        object[key] = *value;
    }
}

inline void set_known(Json& object, const char* key, const std::string& text) {
    if (!text.empty()) {
        object[key] = text;
    }
}

/// Sums and deviations of huge samples may not fit a double.
inline void set_finite(Json& object, const char* key, Number number) {
    if (std::isfinite(number.as<double>())) {
        object[key] = to_json(number);
    }
}

/// A member a line, down to `levels`: readable, and far shorter than a number a line.
inline std::string lines_of(const Json& json, std::size_t indent, int levels) {
    if (levels == 0 || !json.is_object() || json.empty() || (levels == 1 && !json.front().is_object())) {
        return dump(json);
    }
    std::string text = "{";
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
        text.append(text.size() > 1 ? ",\n" : "\n").append(indent + 2, ' ').append(dump(key)).append(": ");
        text += lines_of(value, indent + 2, levels - 1);
    }
    return text.append("\n").append(indent, ' ') + "}";
}

inline std::string indented(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace clgauge::detail
