// Makes short labels that tell apart kernels of one name.
#pragma once

#include "record/activity.hpp"

namespace clgauge::detail {

class VariantLabels {
public:
    /// Programs that no build option tells apart have their numbers in the list, or without one in this order.
    explicit VariantLabels(const std::vector<Variant>& launch_order, const ProgramList* list = nullptr);

    /// Returns a label such as "OP_ADD", "program 2" or "OP_ADD, NVIDIA H100". It is empty if none is needed.
    std::string of(const Variant& variant) const;

    /// Returns the same without the device.
    std::string of_program(const Variant& variant) const;

    /// Returns an empty label if this is the only device in use.
    std::string of(const DeviceDescription& device) const;

private:
    std::map<std::tuple<std::string, std::string, std::uint64_t>, std::string> programs_;
    std::map<DeviceDescription, std::string> devices_;
};

/// Returns the build options as labels show them: `-D NAME=1` becomes `NAME=1`, and secrets are masked. Include paths
/// and temporary paths are left out, as they differ between machines and between runs.
std::vector<std::string> option_words(const std::string& options);

std::string program_label(std::size_t number);

/// Returns `name {label}`, or the name alone if the label is empty.
std::string labelled(const std::string& name, const std::string& label);

} // namespace clgauge::detail
