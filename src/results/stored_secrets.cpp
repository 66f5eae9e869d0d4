#include "results/stored_secrets.hpp"

#include "os/secrets.hpp"
#include "os/shell_words.hpp"
#include "os/this_process.hpp"

#include <algorithm>
#include <initializer_list>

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

/// Only reasons and errors quote what a command printed. Errors also hold users' assertions, such as `token = next`,
/// so they are masked only where a command had a secret.
void mask_quoted_output(StoredJson& json, const std::vector<std::string>& known, bool is_quoted) {
    if (json.is_string() && is_quoted) {
        json = masked_text(json.get_ref<const std::string&>(), known);
    } else if (json.is_array()) {
        for (StoredJson& item : json) {
            mask_quoted_output(item, known, is_quoted);
        }
    } else if (json.is_object()) {
        for (auto& [key, value] : json.get_ref<StoredJson::object_t&>()) {
            if (key != "measurements" && key != "parameters" && key != "tuned") {
                mask_quoted_output(value, known, key == "reason" || (key == "errors" && !known.empty()));
            }
        }
    }
}

} // namespace

void mask_stored_secrets(StoredJson& document) {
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
    mask_quoted_output(document, known, false);
}

} // namespace clgauge::detail
