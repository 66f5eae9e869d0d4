// Parses the files of sensors, and says why one cannot be read.
#include "sensors/sysfs.hpp"

#include "os/descriptor.hpp"
#include "os/strings.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Opens the file anew each time, so that a file which is replaced, or a device that comes back, is followed.
std::optional<std::string> content_of(const Path& file) {
    const Descriptor descriptor{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    std::array<char, 1024> bytes; // NOLINT: filled by read
    const ssize_t size = descriptor ? read(descriptor.number(), bytes.data(), bytes.size()) : -1;
    return size >= 0 ? std::optional{std::string(bytes.data(), static_cast<std::size_t>(size))} : std::nullopt;
}

std::string short_name(const Path& file) {
    return (file.parent_path().filename() / file.filename()).string();
}

std::string failure_of(const Path& file) {
    const int error = errno;
    const char* const advice = error == EACCES && file.filename() == "energy_uj"
                                   ? " Linux lets only root read it; docs/power.md has a udev rule."
                               : error == EACCES  ? " Run as root, or have its mode changed."
                               : error == ENODATA ? " The channel is switched off."
                               : error == EPERM || error == EBUSY
                                   ? " The device is asleep, resetting or in use by another reader."
                                   : "";
    return fmt::format("cannot read {}: {}.{}", short_name(file), lower_case(last_os_error()), advice);
}

} // namespace

std::string text_in(const Path& file) {
    return std::string{trimmed(content_of(file).value_or(""))};
}

std::optional<double> parse_reading(std::string_view text) {
    text = trimmed(text);
    take_prefix(text, "+");
    const std::optional<double> value = parse_exactly<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

Rail::Reading number_in(const Path& file) {
    const std::optional<std::string> content = content_of(file);
    if (!content) {
        return Unmeasured{1, failure_of(file)};
    }
    if (const std::optional<double> number = parse_reading(*content)) {
        return *number;
    }
    const std::string_view text = trimmed(*content);
    return Unmeasured{1, text.empty()
                             ? fmt::format("{} is empty.", short_name(file))
                             : fmt::format("{} holds '{}'. It must hold one number, such as 12.5, and no unit.",
                                           short_name(file), text.substr(0, 24))};
}

std::optional<double> optional_number_in(const Path& file) {
    return parse_reading(text_in(file));
}

std::vector<Path> entries_of(const Path& folder) {
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    const auto order = [](const Path& path) {
        const std::string name = path.filename();
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        return std::tuple{name.substr(0, digits), name.size(), name};
    };
    std::sort(entries.begin(), entries.end(), [&](const Path& a, const Path& b) { return order(a) < order(b); });
    return entries;
}

bool path_exists(const Path& path) {
    return access(path.c_str(), F_OK) == 0;
}

FoundRail sysfs_rail(Rail::Description description, std::string source, Coverage coverage, const Path& file,
                     std::function<Rail::Reading()> read) {
    FoundRail found{std::move(description), nullptr, std::move(source), std::move(coverage)};
    if (!Descriptor{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)} && errno == EACCES) {
        found.problem = failure_of(file);
    } else {
        found.rail = callback_rail(found.description, std::move(read));
    }
    return found;
}

std::function<Rail::Reading()> product_of(std::vector<Path> files, double scale) {
    return [files = std::move(files), scale]() -> Rail::Reading {
        double product = 1;
        for (const Path& file : files) {
            Rail::Reading factor = number_in(file);
            if (!std::holds_alternative<double>(factor)) {
                return factor;
            }
            product *= std::get<double>(factor);
        }
        // Drivers disagree on the sign of a current. Dividing keeps 3650000 µW at exactly 3.65 W.
        return (files.size() > 1 ? std::fabs(product) : product) / static_cast<double>(1.0L / scale);
    };
}

Coverage jetson_coverage(const std::string& label, const std::string& place) {
    if (label == "VIN" || label == "VDD_IN" || label == "POM_5V_IN") {
        return {"", Preference::whole_board};
    }
    if (label == "VDDQ_VDD2_1V8AO") { // On the AGX Orin, this rail is inside VIN_SYS_5V0.
        return {"board/VIN_SYS_5V0/memory/", Preference::inner_part};
    }
    return {"board/" + (label == "VIN_SYS_5V0" ? label : place + label) + "/", Preference::part};
}

} // namespace clgauge::detail
