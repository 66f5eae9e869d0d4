#include "results/stored_secrets.hpp"

#include "os/secrets.hpp"
#include "os/shell_words.hpp"
#include "os/this_process.hpp"
#include "results/masked_values.hpp"
#include "results/text.hpp"
#include "results/unique_names.hpp"

#include <clgauge/dataset.hpp>

#include <algorithm>
#include <initializer_list>
#include <map>

namespace clgauge::detail {
namespace {

/// Returns null if a key on the way is not there.
StoredJson* nested_member(StoredJson& json, std::initializer_list<const char*> keys) {
    StoredJson* inner = &json;
    for (const char* const key : keys) {
        inner = inner != nullptr && inner->contains(key) ? &(*inner)[key] : nullptr;
    }
    return inner;
}

/// Calls `visit(key, value)` for each member, and goes into it unless that returns true. It skips the samples.
template <typename Visit>
void for_each_stored_member(StoredJson& json, const Visit& visit) {
    if (json.is_array()) {
        for (StoredJson& item : json) {
            for_each_stored_member(item, visit);
        }
    } else if (json.is_object()) {
        for (auto& [key, value] : json.get_ref<StoredJson::object_t&>()) {
            if (key != "measurements" && key != "series" && !visit(key, value)) {
                for_each_stored_member(value, visit);
            }
        }
    }
}

bool holds_parameters(const std::string& key, const StoredJson& value) {
    return value.is_object() && (key == "parameters" || key == "tuned" || key == "sizes" || key == "kept_preset");
}

/// A file does not tell which values its program declared. One counts as given if a command has it as a secret, unless
/// it is a short word, which `--set` may have picked from the program's list.
MaskedValues stored_values(StoredJson& document, const std::vector<std::string>& known) {
    const auto is_given = [&](const std::string& text) {
        return std::find(known.begin(), known.end(), text) != known.end() &&
               (text.size() > 12 || text.find_first_of("0123456789") != std::string::npos);
    };
    std::map<std::string, std::pair<std::vector<Value>, std::vector<Value>>> all_and_listed;
    for_each_stored_member(document, [&](const std::string& key, const StoredJson& values) {
        if (!holds_parameters(key, values)) {
            return false;
        }
        for (const auto& [name, value] : values.get_ref<const StoredJson::object_t&>()) {
            if (const auto* const text = value.get_ptr<const std::string*>()) {
                all_and_listed[name].first.emplace_back(*text);
                if (!is_given(*text)) {
                    all_and_listed[name].second.emplace_back(*text);
                }
            }
        }
        return true;
    });
    MaskedValues masks;
    for (const auto& [name, values] : all_and_listed) {
        masks.add(name, values.first, values.second);
    }
    return masks;
}

void mask_values_and_messages(StoredJson& document, const MaskedValues& masks, const std::vector<std::string>& known) {
    for_each_stored_member(document, [&](const std::string& key, StoredJson& json) {
        const bool is_point = holds_parameters(key, json);
        if (is_point) {
            for (auto& [name, value] : json.get_ref<StoredJson::object_t&>()) {
                if (auto* const text = value.get_ptr<std::string*>()) {
                    *text = value_text(masks.shown(name, *text));
                }
            }
        } else if (key == "test" && json.is_string()) {
            json = masks.shown_test_name(json.get<std::string>());
        } else if (key == "reason" || key == "errors" || key == "infos") {
            for (StoredJson& message : json) { // A lone text is a range of one.
                if (auto* const text = message.get_ptr<std::string*>()) {
                    *text = masked_text(*text, known);
                }
            }
        }
        return is_point;
    });
}

void rename_stored_tests(StoredJson& tests, std::vector<std::string>& names, const MaskedValues& masks) {
    StoredJson renamed = StoredJson::object();
    UniqueNames unique;
    for (std::string& name : names) {
        StoredJson& test = tests[name];
        name = unique.take(masks.shown_test_name(name));
        renamed[name] = std::move(test);
    }
    tests = std::move(renamed);
}

} // namespace

void mask_stored_secrets(StoredJson& document, std::vector<std::string>& test_names) {
    // A tuning log holds no command, but the command line that resumes it does.
    std::vector<std::string> known = secrets_in(own_command_line());
    const auto learn = [&](const std::vector<std::string>& words) {
        const std::vector<std::string> found = secrets_in(words);
        known.insert(known.end(), found.begin(), found.end());
    };
    const auto mask_line = [&](StoredJson* line) {
        if (line != nullptr && line->is_string()) {
            const std::string text = line->get<std::string>();
            learn(shell_words(text));
            *line = masked_command_text(text);
        }
    };
    if (StoredJson* const command = nested_member(document, {"context", "command"});
        command != nullptr && command->is_array() &&
        std::all_of(command->begin(), command->end(), [](const StoredJson& word) { return word.is_string(); })) {
        const auto words = command->get<std::vector<std::string>>();
        learn(words);
        *command = masked(words);
    }
    mask_line(nested_member(document, {"comparison", "old"}));
    mask_line(nested_member(document, {"comparison", "new"}));
    if (StoredJson* const presets = nested_member(document, {"presets"})) {
        for (StoredJson& preset : *presets) {
            mask_line(nested_member(preset, {"sizes", "command"}));
        }
    }
    const MaskedValues masks = stored_values(document, known);
    mask_values_and_messages(document, masks, joined(known, masks.secrets()));
    if (StoredJson* const tests = nested_member(document, {"tests"});
        tests != nullptr && tests->is_object() && !masks.empty()) {
        rename_stored_tests(*tests, test_names, masks);
    }
}

} // namespace clgauge::detail
