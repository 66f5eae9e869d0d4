// Writes and parses the stored form of a kernel hash.
#include "record/kernel_hash.hpp"

#include "os/strings.hpp"

#include <fmt/format.h>

namespace clgauge::detail {

std::string kernel_hash_text(const std::optional<KernelHash>& hash) {
    if (!hash) {
        return "";
    }
    return fmt::format("{}{:016x}{}-{:016x}", hash->is_stable ? "fnv:" : "", hash->sources,
                       hash->binaries != hash->sources ? fmt::format("/{:016x}", hash->binaries) : "", hash->builds);
}

std::optional<KernelHash> take_kernel_hash(std::string_view& text) {
    std::string_view rest = text;
    const auto take_number = [&](std::uint64_t& number) {
        const std::string_view digits = rest.substr(0, 16);
        rest.remove_prefix(digits.size());
        return std::from_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr - digits.data() == 16;
    };
    KernelHash hash;
    hash.is_stable = take_prefix(rest, "fnv:");
    const bool has_sources = take_number(hash.sources);
    hash.binaries = hash.sources;
    if (!has_sources || (take_prefix(rest, "/") && !take_number(hash.binaries)) || !take_prefix(rest, "-") ||
        !take_number(hash.builds)) {
        return std::nullopt;
    }
    text = rest;
    return hash;
}

} // namespace clgauge::detail
