// Identifies the set of kernels that a trial or a program launched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge::detail {

struct KernelHash {
    std::uint64_t sources = 0;  ///< This covers the sources and the files that they include.
    std::uint64_t binaries = 0; ///< It equals `sources` unless the program read its binaries back.
    std::uint64_t builds = 0;   ///< This covers the kernels' names and build options.
    /// It is false in files whose hashes rest on `std::hash`. Those say nothing about today's kernels.
    bool is_stable = true;

    /// A run that fills a binary cache knows its kernels by both hashes, and a later one only by that of the binaries.
    bool matches(const KernelHash& other) const {
        return builds == other.builds && (sources == other.sources || binaries == other.binaries);
    }
};

/// Returns the stored form, `fnv:sources/binaries-builds`, or an empty text for no hash.
std::string kernel_hash_text(const std::optional<KernelHash>& hash);

/// Removes the stored form from the front of `text`, if it is there.
std::optional<KernelHash> take_kernel_hash(std::string_view& text);

} // namespace clgauge::detail
