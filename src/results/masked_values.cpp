#include "results/masked_values.hpp"

#include "os/secrets.hpp"
#include "results/text.hpp"
#include "results/unique_names.hpp"

#include <algorithm>
#include <unordered_set>

namespace clgauge::detail {

void MaskedValues::add(const std::string& name, const std::vector<Value>& values, const std::vector<Value>& listed) {
    const auto is_text = [](const Value& value) { return std::holds_alternative<std::string>(value.variant()); };
    if (!listed.empty() && std::none_of(values.begin(), values.end(), is_text)) {
        return; // What the program takes as a number is a size or a count.
    }
    std::unordered_set<std::string> own;
    for (const Value& value : listed) {
        own.insert(value_text(value));
    }
    const bool is_alone = std::equal(values.begin() + (values.empty() ? 0 : 1), values.end(), values.begin());
    std::unordered_set<std::string> seen;
    UniqueNames numbered;
    for (const Value& value : values) {
        const std::string text = value_text(value);
        const ValueOrigin origin = own.count(text) != 0 ? ValueOrigin::program
                                   : is_alone           ? ValueOrigin::alone
                                                        : ValueOrigin::one_of_several;
        const std::string hidden = seen.insert(text).second ? masked_value(name, text, origin) : text;
        if (hidden != text) {
            const std::string unique = numbered.take(hidden);
            shown_.emplace(std::pair{name, text}, unique);
            true_.emplace(std::pair{name, unique}, value);
        }
    }
}

Value MaskedValues::look_up(const Values& values, const std::string& name, const Value& value) {
    const auto found = values.empty() ? values.end() : values.find({name, value_text(value)});
    return found != values.end() ? found->second : value;
}

Value MaskedValues::shown(const std::string& name, const Value& value) const {
    return look_up(shown_, name, value);
}

Value MaskedValues::true_value(const std::string& name, const Value& shown_value) const {
    return look_up(true_, name, shown_value);
}

Parameters MaskedValues::shown(Parameters parameters) const {
    for (auto& [name, value] : parameters) {
        value = shown(name, value);
    }
    return parameters;
}

Parameters MaskedValues::true_values(Parameters parameters) const {
    for (auto& [name, value] : parameters) {
        value = true_value(name, value);
    }
    return parameters;
}

std::string MaskedValues::shown_test_name(std::string name) const {
    // The map is sorted, so from its end a value comes before one that is only its start.
    for (auto entry = shown_.rbegin(); entry != shown_.rend(); ++entry) {
        const auto& [parameter, text] = entry->first;
        const std::string clear = test_name({}, {{parameter, text}}).substr(1);
        if (const std::size_t place = std::min(name.find("@" + clear), name.find(":" + clear));
            place != std::string::npos) {
            name.replace(place + 1, clear.size(), test_name({}, {{parameter, entry->second}}).substr(1));
        }
    }
    return name;
}

std::vector<std::string> MaskedValues::secrets() const {
    std::vector<std::string> words;
    for (const auto& entry : shown_) {
        words.push_back(entry.first.first + "=" + entry.first.second);
    }
    return secrets_in(words);
}

} // namespace clgauge::detail
