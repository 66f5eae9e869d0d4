// Tells the kinds of recorded file apart by their content, and hands each to its reader.
#include "tune/replay/recorded_space.hpp"

#include "os/input_file.hpp"
#include "os/strings.hpp"
#include "tune/replay/csv_space.hpp"
#include "tune/replay/json_space.hpp"
#include "tune/replay/space_parts.hpp"
#include "tune/replay/spreadsheet.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t max_bytes = std::size_t{256} << 20U;

void refuse_other_formats(const std::string& path, std::string_view text) {
    constexpr std::array<std::pair<std::string_view, const char*>, 4> packers{
        {{"\x1F\x8B", "gzip"}, {"BZh9", "bzip2"}, {"\xFD\x37zXZ", "xz"}, {"\x28\xB5\x2F\xFD", "zstd"}}};
    for (const auto& [magic, packer] : packers) {
        if (starts_with(text, magic)) {
            refuse_recording(path,
                             fmt::format("it is compressed. Unpack it, or give --replay=<({} -dc FILE).", packer));
        }
    }
    if (text.find('\0') != std::string_view::npos) {
        refuse_recording(path, "it holds zero bytes, as UTF-16 text, workbooks (xlsx), archives (zip) and other binary "
                               "files do. Unpack it, or save it as CSV or JSON in UTF-8.");
    }
    if (starts_with(trimmed(text), "<?xml")) {
        refuse_recording(path, "it is XML. Convert it to CSV, as KTT's Scripts/ConvertXmlToCsv.py does.");
    }
}

/// A sheet too may start with a bracket, as in `{tile},ms` or a title like `[A100] blur`.
bool starts_as_json(std::string_view text) {
    text = trimmed(text);
    const bool is_object = take_prefix(text, "{");
    if (!is_object && !take_prefix(text, "[")) {
        return false;
    }
    text = trimmed(text);
    return text.empty() || std::string_view{is_object ? "\"'}/" : "{[]"}.find(text.front()) != std::string_view::npos;
}

} // namespace

Trial RecordedSpace::trial_at(const Coordinates& point) const {
    Trial trial;
    trial.value = values.at(point);
    trial.more_is_better = more_is_better;
    if (!trial.value) {
        const auto explained = failures.find(point);
        const RecordedFailure failure = explained != failures.end() ? explained->second : RecordedFailure{};
        trial.invalidity = failure.invalidity;
        trial.reason = failure.reason;
    }
    return trial;
}

std::string RecordedSpace::description() const {
    std::string text = fmt::format("the {} {} wins, and the parameters are {}.", more_is_better ? "greatest" : "least",
                                   cell_text(objective), names_text(names_of_axes(space), max_recorded_parameters));
    for (const std::string& remark : remarks) {
        text.append(" ").append(remark);
    }
    return text;
}

RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark) {
    const std::string text = read_file(path, max_bytes);
    refuse_other_formats(path, text);
    const bool is_json = ends_with(path, ".json") || starts_as_json(text);
    return is_json ? read_json_space(path, text, objective) : read_csv_space(path, text, objective, mark);
}

} // namespace clgauge::detail
