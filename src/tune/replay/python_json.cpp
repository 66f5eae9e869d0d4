#include "tune/replay/python_json.hpp"

#include "os/strings.hpp"
#include "results/json_reading.hpp"
#include "results/text.hpp"
#include "tune/replay/space_parts.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t max_recording_depth = 32;

/// Returns the length of the string that starts `text`, with its quotes, or of all the text if it has no end.
std::size_t quoted_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2U : 1U;
    }
    return std::min(end + 1, text.size());
}

} // namespace

PythonJson::PythonJson(const std::string& path, std::string_view text) {
    std::string strict;
    strict.reserve(text.size());
    std::size_t depth = 0;
    std::size_t after_entry = 0; // A cache's entries are at the third level.
    while (!text.empty()) {
        const char letter = text.front();
        if ((letter == 'N' || letter == 'I' || letter == '-') &&
            (take_prefix(text, "NaN") || take_prefix(text, "Infinity") || take_prefix(text, "-Infinity"))) {
            strict += "null";
            continue;
        }
        const std::size_t length = letter == '"' ? quoted_length(text) : 1;
        strict.append(text.data(), length);
        text.remove_prefix(length);
        if ((letter == '{' || letter == '[') && ++depth > max_recording_depth) {
            refuse_recording(path, fmt::format("it is nested over {} deep, which is the limit.", max_recording_depth));
        }
        depth -= (letter == '}' || letter == ']') && depth > 0 ? 1U : 0U;
        after_entry = (letter == '{' || letter == '}') && depth == 2 ? strict.size() : after_entry;
    }
    if (depth > 0) {
        json = StoredJson::parse(strict.substr(0, after_entry) + "}}", nullptr, false);
        is_cut_off = json.contains("tune_params_keys") && json.contains("cache");
    }
    try {
        if (!is_cut_off) {
            json = StoredJson::parse(strict);
        }
    } catch (const StoredJson::exception& error) {
        const auto* const syntax = dynamic_cast<const StoredJson::parse_error*>(&error);
        refuse_recording(path, syntax != nullptr && syntax->byte > strict.size()
                                   ? "it is truncated: it ends in the middle of its JSON. Copy it again."
                                   : fmt::format("it is not JSON in UTF-8 ({}). Correct it, or copy it again.",
                                                 printable(cause_of(error).substr(0, 160))));
    }
}

} // namespace clgauge::detail
