// Finds rails under /sys/class/hwmon.
#include "os/strings.hpp"
#include "record/device_description.hpp"
#include "sensors/sysfs.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;
using Quantity = Rail::Quantity;

std::string pci_of(const Path& device) {
    const std::string uevent = text_in(device / "uevent");
    const std::size_t slot = uevent.find("PCI_SLOT_NAME=");
    std::error_code ignored;
    const std::string text = slot != std::string::npos
                                 ? uevent.substr(slot + 14)
                                 : std::filesystem::canonical(device, ignored).filename().string();
    std::array<unsigned, 4> parts{};
    const bool is_address = // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths bound them
        std::sscanf(text.c_str(), "%8x:%2x:%2x.%1x", parts.data(), &parts[1], &parts[2], &parts[3]) == 4;
    return is_address ? pci_address(parts[0], parts[1], parts[2], parts[3]) : "";
}

/// The driver's `update_interval` is one round of conversions in Linux 6, and `samples` rounds in JetPack 5's
/// Linux 5.10. Its value tells which, since a round converts two voltages for each channel, in one of eight times.
bool is_one_ina3221_round(Nanoseconds interval, int channels, int samples) {
    constexpr std::array conversion_times{140us, 204us, 332us, 588us, 1100us, 2116us, 4156us, 8244us};
    const auto round_takes_that_long = [&](Nanoseconds conversion) {
        return std::chrono::abs(2 * channels * conversion - interval) <= 500us;
    };
    return interval + 500us < 2 * channels * samples * conversion_times.front() ||
           std::any_of(conversion_times.begin(), conversion_times.end(), round_takes_that_long);
}

/// NVIDIA's Grace has several ACPI meters for each socket, such as `Grace Power Socket 0`. A module holds a Grace and
/// its GPUs, and nothing says which GPUs those are. So it overlaps all else, and counts only where no GPU's rail does.
Coverage grace_coverage(std::string_view part, const std::string& socket) {
    const std::string package = "socket " + socket + "/package/";
    if (part == "Module") {
        return {"", Preference::superchip, "modules"};
    }
    if (part == "Grace") {
        return {package, Preference::superchip_part};
    }
    if (part == "CPU" || part == "SysIO") {
        return {package + std::string{part} + "/", Preference::inner_part};
    }
    return {};
}

class Chip {
public:
    explicit Chip(const Path& entry)
        : device_(entry / "device"), folder_(has_old_layout(entry) ? device_ : entry),
          name_(text_in(path_exists(entry / "name") ? entry / "name" : device_ / "name")), pci_(pci_of(device_)) {
        std::error_code ignored;
        const bool is_linked = std::filesystem::is_symlink(device_, ignored);
        place_ = !pci_.empty() ? pci_
                               : (is_linked ? std::filesystem::canonical(device_, ignored) : entry).filename().string();
        name_ = name_.empty() ? entry.filename().string() : name_;
    }

    const std::string& name() const { return name_; }

    FoundRails rails(bool is_jetson) {
        if (name_ == "ina3221") {
            add_ina3221();
        } else if (starts_with(name_, "ina")) {
            add_ina2xx(is_jetson);
        } else if (name_ == "amdgpu") {
            add_amdgpu();
        } else if (starts_with(name_, "i915") || name_ == "xe") {
            add_intel_gpu();
        } else if (name_ == "power_meter") {
            add_acpi_meter();
        } else {
            add_every_channel();
        }
        return std::move(rails_);
    }

private:
    static std::set<int> channels_in(const Path& folder, const std::string& kind) {
        std::set<int> numbers;
        for (const Path& file : entries_of(folder)) {
            const std::string name = file.filename();
            std::string_view digits = std::string_view{name}.substr(0, name.find('_'));
            const int number = take_prefix(digits, kind) ? parse_exactly<int>(digits).value_or(0) : 0;
            if (name == fmt::format("{}{}_input", kind, number) || name == fmt::format("{}{}_average", kind, number)) {
                numbers.insert(number);
            }
        }
        numbers.erase(0);
        return numbers;
    }

    static bool has_old_layout(const Path& entry) {
        const bool has_channels = !channels_in(entry, "power").empty() || !channels_in(entry, "energy").empty();
        return !has_channels && (!channels_in(entry / "device", "power").empty() ||
                                 (!path_exists(entry / "name") && path_exists(entry / "device" / "name")));
    }

    Path file(const char* kind, int number, const char* ending) const {
        return folder_ / fmt::format("{}{}_{}", kind, number, ending);
    }

    Nanoseconds period_or(Nanoseconds usual, const char* setting = "update_interval") const {
        const double ms = optional_number_in(folder_ / setting).value_or(0);
        return ms > 0 && ms < 1e7 ? Nanoseconds{std::llround(ms * 1e6)} : usual;
    }

    FoundRail& add(const Rail::Description& description, Coverage coverage, const std::vector<Path>& factors) {
        // A read would wake a sleeping card, and so change what it draws.
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses sight of what std::function owns
        auto read = [status = pci_.empty() ? Path{} : device_ / "power" / "runtime_status",
                     product = product_of(factors, 1e-6)]() -> Rail::Reading {
            return !status.empty() && text_in(status) == "suspended" ? Unmeasured{1, gpu_asleep} : product();
        };
        FoundRail& added = rails_.emplace_back(
            sysfs_rail(description, "hwmon", std::move(coverage), factors.front(), std::move(read)));
        added.place = place_;
        added.pci = pci_;
        return added;
    }

    Path power_file(int number) const {
        return file("power", number, path_exists(file("power", number, "average")) ? "average" : "input");
    }

    void add_ina3221() {
        const auto samples =
            static_cast<int>(std::clamp(optional_number_in(folder_ / "samples").value_or(1), 1.0, 1024.0));
        const auto is_enabled = [&](int number) { return text_in(file("in", number, "enable")) != "0"; };
        constexpr std::array numbers{1, 2, 3};
        const auto channels = static_cast<int>(std::count_if(numbers.begin(), numbers.end(), is_enabled));
        const Nanoseconds interval = period_or(channels * 2200us);
        const Nanoseconds period = is_one_ina3221_round(interval, channels, samples) ? interval * samples : interval;
        for (const int number : numbers) {
            const std::string label = text_in(file("in", number, "label"));
            const std::string name = label.empty() ? fmt::format("ina3221/{}", number) : label;
            if (label != "NC" && path_exists(file("curr", number, "input")) && is_enabled(number)) {
                add({name, Quantity::watts, period}, jetson_coverage(name, place_),
                    {file("in", number, "input"), file("curr", number, "input")});
            }
        }
    }

    void add_ina2xx(bool is_jetson) {
        if (!path_exists(file("power", 1, "input"))) {
            return;
        }
        const bool is_bridged = name_.find('_') != std::string::npos;
        const std::string label = text_in(folder_ / "label");
        const bool is_thors_input = is_jetson && name_ == "ina238" && label.empty();
        const std::string name = is_thors_input ? "VIN" : label.empty() ? name_ : label;
        const Nanoseconds usual = is_bridged                               ? 8800us
                                  : name_ == "ina219" || name_ == "ina220" ? 1100us
                                  : name_ == "ina238"                      ? 50496us
                                                                           : 35200us;
        add({name, Quantity::watts, period_or(usual)}, jetson_coverage(name, place_), {file("power", 1, "input")});
    }

    void add_amdgpu() {
        if (channels_in(folder_, "power").count(1) == 0) {
            const char* const problem = "this card reports no power. Use an external meter.";
            rails_.push_back({{"amdgpu"}, nullptr, "hwmon", std::nullopt, problem, place_, pci_});
            return;
        }
        // Only an APU has a north bridge, and its figure includes the CPU.
        const bool is_apu =
            text_in(file("in", 1, "label")) == "vddnb" || text_in(file("power", 1, "label")) == "slowPPT";
        // An MI300A is an APU without one. It is a whole socket with its memory, and a machine has only such sockets.
        const bool is_mi300a = text_in(device_ / "uevent").find("PCI_ID=1002:74A0") != std::string::npos;
        const Coverage coverage = is_mi300a ? Coverage{"socket ", Preference::whole_board, "MI300A"}
                                  : is_apu  ? Coverage{"socket 0/package/", Preference::twin}
                                            : Coverage{"card " + place_ + "/", Preference::part};
        add({"amdgpu"}, coverage, {power_file(1)}).range.least = min_awake_watts;
    }

    void add_acpi_meter() {
        if (channels_in(folder_, "power").count(1) == 0) {
            return;
        }
        const Nanoseconds period = period_or(1s, "power1_average_interval");
        const std::string label = text_in(file("power", 1, "oem_info"));
        constexpr std::string_view middle = " Power Socket ";
        if (const std::size_t at = label.find(middle); at != std::string::npos) {
            add({label, Quantity::watts, period}, grace_coverage(label.substr(0, at), label.substr(at + middle.size())),
                {power_file(1)});
        } else {
            add({name_, Quantity::watts, period}, {"", Preference::whole_system}, {power_file(1)}).range.least =
                min_awake_watts;
        }
    }

    void add_intel_gpu() {
        for (const int number : channels_in(folder_, "energy")) {
            const std::string label = text_in(file("energy", number, "label"));
            const std::string name = name_ != "xe" ? name_
                                                   : "xe/" + (!label.empty() ? label
                                                              : number == 1  ? "card"
                                                                             : "pkg");
            const bool is_card = name == "i915" || name == "xe/card";
            add({name, Quantity::joules},
                {"card " + place_ + "/" + (is_card ? "" : name + "/"),
                 is_card ? Preference::part : Preference::inner_part},
                {file("energy", number, "input")});
        }
    }

    void add_every_channel() {
        const std::set<int> powers = channels_in(folder_, "power");
        const std::set<int> energies = channels_in(folder_, "energy");
        std::set<std::string> labels;
        const auto name_of = [&](const char* kind, int number) {
            const std::string label = text_in(file(kind, number, "label"));
            const bool is_new = !label.empty() && labels.insert(label).second;
            return powers.size() + energies.size() == 1
                       ? name_
                       : name_ + "/" + (is_new ? label : fmt::format("{}{}", kind, number));
        };
        // Firmware may show each domain as both power and energy, in any order, so all of one kind count or none.
        const auto coverage_of = [&](const char* kind, bool is_preferred) {
            return starts_with(name_, "scmi") || starts_with(name_, "scpi")
                       ? Coverage{"firmware " + place_ + "/", is_preferred ? Preference::part : Preference::twin, kind}
                       : Coverage{};
        };
        for (const int number : energies) {
            add({name_of("energy", number), Quantity::joules}, coverage_of("energy", energies.size() >= powers.size()),
                {file("energy", number, "input")});
        }
        for (const int number : powers) {
            add({name_of("power", number), Quantity::watts}, coverage_of("power", energies.size() < powers.size()),
                {power_file(number)});
        }
    }

    Path device_;
    Path folder_;
    std::string name_;
    std::string pci_;
    std::string place_;
    FoundRails rails_;
};

bool has_preference(const FoundRail& rail, Preference preference) {
    return rail.coverage && rail.coverage->preference == preference;
}

/// One ACPI meter is the whole server's. Of several, nothing says whether they add up or overlap.
void mark_server_meters_unknown(FoundRails& rails) {
    const auto is_server = [](const FoundRail& rail) { return has_preference(rail, Preference::whole_system); };
    if (std::count_if(rails.begin(), rails.end(), is_server) < 2) {
        return;
    }
    for (FoundRail& rail : rails) {
        if (is_server(rail)) {
            rail.coverage = Coverage{};
            rail.range = {};
        }
    }
}

/// Where only the inner meters of a socket are known, a rail that cannot be read keeps their sum from looking whole.
void add_unmetered_sockets(FoundRails& rails) {
    const char* const problem =
        "no ACPI meter is known to be that of the whole socket. If one is, pick it with --rails.";
    std::set<std::string> sockets;
    for (const FoundRail& rail : rails) {
        if (has_preference(rail, Preference::inner_part) && starts_with(rail.coverage->path, "socket ")) {
            sockets.insert(rail.coverage->path.substr(0, rail.coverage->path.find('/')));
        }
    }
    for (const std::string& socket : sockets) {
        const Coverage whole{socket + "/package/", Preference::superchip_part};
        if (std::none_of(rails.begin(), rails.end(),
                         [&](const FoundRail& rail) { return rail.coverage && rail.coverage->path == whole.path; })) {
            rails.push_back({{socket}, nullptr, "hwmon", whole, problem});
        }
    }
}

} // namespace

FoundRails hwmon_rails(const Path& sys) {
    std::vector<Chip> chips;
    for (const Path& entry : entries_of(sys / "class" / "hwmon")) {
        chips.emplace_back(entry);
    }
    const bool is_jetson =
        std::any_of(chips.begin(), chips.end(), [](const Chip& chip) { return chip.name() == "ina3221"; });
    std::set<std::string> supplies;
    for (const Path& supply : entries_of(sys / "class" / "power_supply")) {
        std::string name = supply.filename();
        std::replace(name.begin(), name.end(), '-', '_'); // The kernel does the same to name the supply's hwmon chip.
        supplies.insert(name);
    }
    FoundRails rails;
    for (Chip& chip : chips) {
        if (supplies.count(chip.name()) == 0) { // `battery_rails` finds the power supplies.
            const FoundRails more = chip.rails(is_jetson);
            rails.insert(rails.end(), more.begin(), more.end());
        }
    }
    mark_server_meters_unknown(rails);
    add_unmetered_sockets(rails);
    return rails;
}

} // namespace clgauge::detail
