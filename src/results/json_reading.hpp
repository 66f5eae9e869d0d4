// What every reader of JSON shares.
#pragma once

#include "os/stored_json.hpp"

#include <clgauge/point.hpp>

namespace clgauge::detail {

template <typename Enum, std::size_t Size>
Enum enumerator(const std::array<const char*, Size>& names, const std::string& name,
                std::optional<Enum> if_unknown = {}) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end() && !if_unknown) {
        throw Error{"it holds the unknown word '" + name + "'"};
    }
    return found != names.end() ? static_cast<Enum>(found - names.begin()) : *if_unknown;
}

inline Number number_of(const StoredJson& json) {
    return json.is_number_unsigned()  ? Number{json.get<std::uint64_t>()}
           : json.is_number_integer() ? Number{json.get<std::int64_t>()}
                                      : Number{json.get<double>()};
}

template <typename T>
std::optional<T> known(const StoredJson& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() ? std::optional{found->template get<T>()} : std::nullopt;
}

/// Empty if there is none.
inline const StoredJson& member(const StoredJson& object, const char* key) {
    static const StoredJson nothing = StoredJson::object();
    const auto found = object.find(key);
    return found != object.end() ? *found : nothing;
}

inline std::uint64_t count_of(const StoredJson& json) {
    if (!json.is_number_unsigned() || json.get<std::uint64_t>() >> 44U != 0) {
        throw Error{json.dump().substr(0, 40) + " is no count"};
    }
    return json.get<std::uint64_t>();
}

Value value_of(const StoredJson& json);
/// In the order of their names.
Point::Entries entries_of(const StoredJson& object);

/// The library's message, without its code.
std::string cause_of(const StoredJson::exception& error);

/// A file of clgauge's, whose `format` is one that this version reads. Any secret in it is masked.
struct Document {
    /// Throws `Error`, naming the file and the cause.
    explicit Document(const std::string& file);
    /// Takes the text from memory. Errors call it by `name`.
    Document(std::string name, const std::string& text);

    [[noreturn]] void refuse(const std::string& cause) const;

    /// Turns whatever `read` throws into an error about this part of the file.
    template <typename Read>
    auto within(const std::string& part, Read read) const {
        try {
            return read();
        } catch (const StoredJson::exception& error) {
            refuse(part + " is damaged: " + cause_of(error) + ".");
        } catch (const Error& error) {
            refuse(part + " is damaged: " + error.what() + ".");
        }
    }

    std::string path;
    StoredJson json;
    std::vector<std::string> test_names; ///< in the file's order
};

} // namespace clgauge::detail
