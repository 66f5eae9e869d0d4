// Named values: a case's problem sizes and a choice of its tunables.
#pragma once

#include <clgauge/value.hpp>

#include <vector>

namespace clgauge {

class Point {
public:
    using Entries = std::vector<std::pair<std::string, Value>>;

    Point() = default;
    explicit Point(Entries entries) : entries_(std::move(entries)) {}

    /// Throws `Error` if there is none of that name, or `T` cannot hold it.
    template <typename T>
    T get(std::string_view name) const {
        if (std::optional<T> converted = value(name).as<T>()) {
            return *std::move(converted);
        }
        refuse_type(name);
    }

    const Entries& entries() const { return entries_; }

private:
    const Value& value(std::string_view name) const;
    [[noreturn]] void refuse_type(std::string_view name) const;

    Entries entries_;
};

} // namespace clgauge
