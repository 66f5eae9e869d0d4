// Looks up the values of a `Point` by name.
#include "results/text.hpp"

#include <clgauge/point.hpp>

#include <fmt/format.h>

namespace clgauge {

const Value& Point::value(std::string_view name) const {
    const auto is_it = [&](const auto& entry) { return entry.first == name; };
    if (const auto found = std::find_if(entries_.begin(), entries_.end(), is_it); found != entries_.end()) {
        return found->second;
    }
    std::vector<std::string> names;
    for (const auto& entry : entries_) {
        names.push_back(entry.first);
    }
    throw Error{fmt::format("the case has no parameter '{}'.{}", name,
                            names.empty() ? " Declare it with over()." : detail::did_you_mean(name, names))};
}

void Point::refuse_type(std::string_view name) const {
    throw Error{fmt::format("the parameter '{}' is {}, which the type given to get<>() cannot hold", name,
                            detail::value_text(value(name)))};
}

} // namespace clgauge
