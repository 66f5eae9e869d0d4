// Rails under /sys/class/hwmon.
#include "opencl/device_description.hpp"
#include "os/strings.hpp"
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

class Chip {
public:
    explicit Chip(const Path& entry)
        : device_(entry / "device"), folder_(has_old_layout(entry) ? device_ : entry),
          name_(text_in(is_there(entry / "name") ? entry / "name" : device_ / "name")), pci_(pci_of(device_)) {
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
            const int number = take_prefix(digits, kind) ? whole_text_as<int>(digits).value_or(0) : 0;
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
                                 (!is_there(entry / "name") && is_there(entry / "device" / "name")));
    }

    Path file(const char* kind, int number, const char* ending) const {
        return folder_ / fmt::format("{}{}_{}", kind, number, ending);
    }

    Nanoseconds period_or(Nanoseconds usual, const char* setting = "update_interval") const {
        const double ms = known_number_in(folder_ / setting).value_or(0);
        return ms > 0 && ms < 1e7 ? Nanoseconds{std::llround(ms * 1e6)} : usual;
    }

    void add(const Rail::Description& description, Coverage coverage, const std::vector<Path>& factors) {
        // A read would wake a sleeping card, and so change what it draws.
        auto read = [status = pci_.empty() ? Path{} : device_ / "power" / "runtime_status",
                     product = product_of(factors, 1e-6)]() -> Rail::Reading {
            return !status.empty() && text_in(status) == "suspended" ? Unmeasured{1, gpu_asleep} : product();
        };
        FoundRail& added = rails_.emplace_back(
            sysfs_rail(description, "hwmon", std::move(coverage), factors.front(), std::move(read)));
        added.place = place_;
        added.pci = pci_;
    }

    Path power_file(int number) const {
        return file("power", number, is_there(file("power", number, "average")) ? "average" : "input");
    }

    void add_ina3221() {
        const double rounds = std::clamp(known_number_in(folder_ / "samples").value_or(1), 1.0, 1024.0);
        const Nanoseconds period = period_or(6600us) * std::lround(rounds);
        for (int number = 1; number <= 3; ++number) {
            const std::string label = text_in(file("in", number, "label"));
            const std::string name = label.empty() ? fmt::format("ina3221/{}", number) : label;
            if (label != "NC" && is_there(file("curr", number, "input")) &&
                text_in(file("in", number, "enable")) != "0") {
                add({name, Quantity::watts, period}, jetson_coverage(name, place_),
                    {file("in", number, "input"), file("curr", number, "input")});
            }
        }
    }

    void add_ina2xx(bool is_jetson) {
        if (!is_there(file("power", 1, "input"))) {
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
            rails_.push_back({{"amdgpu"},
                              nullptr,
                              "hwmon",
                              std::nullopt,
                              "this card reports no power. Use an external meter.",
                              place_,
                              pci_});
            return;
        }
        // Only an APU has a north bridge, and its figure takes in the CPU.
        const bool is_apu =
            text_in(file("in", 1, "label")) == "vddnb" || text_in(file("power", 1, "label")) == "slowPPT";
        add({"amdgpu"},
            is_apu ? Coverage{"socket 0/package/", Preference::twin}
                   : Coverage{"card " + place_ + "/", Preference::part},
            {power_file(1)});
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
                       : Coverage{"", name_ == "power_meter" ? Preference::whole_system : Preference::unknown};
        };
        for (const int number : energies) {
            add({name_of("energy", number), Quantity::joules}, coverage_of("energy", energies.size() >= powers.size()),
                {file("energy", number, "input")});
        }
        for (const int number : powers) {
            const auto period =
                name_ == "power_meter" ? std::optional{period_or(1s, "power1_average_interval")} : std::nullopt;
            add({name_of("power", number), Quantity::watts, period},
                coverage_of("power", energies.size() < powers.size()), {power_file(number)});
        }
    }

    Path device_;
    Path folder_;
    std::string name_;
    std::string pci_;
    std::string place_;
    FoundRails rails_;
};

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
        std::replace(name.begin(), name.end(), '-', '_'); // as the kernel does for its hwmon twin
        supplies.insert(name);
    }
    FoundRails rails;
    for (Chip& chip : chips) {
        if (supplies.count(chip.name()) == 0) { // a battery is found as that
            const FoundRails more = chip.rails(is_jetson);
            rails.insert(rails.end(), more.begin(), more.end());
        }
    }
    return rails;
}

} // namespace clgauge::detail
