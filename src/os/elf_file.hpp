// Reads the build id and the symbols of a program or library on disk, which may be damaged.
#pragma once

#include "os/mapping.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace clgauge::detail {

class ElfFile {
public:
    /// A file that cannot be read has no build id and no symbols.
    explicit ElfFile(const std::string& path);

    const Descriptor& descriptor() const { return descriptor_; }
    std::string build_id() const;
    /// Returns the symbol of the function that holds the address, or nothing.
    std::string symbol_at(std::uint64_t address) const;

private:
    /// Returns nothing if the range is not wholly in the file.
    std::string_view bytes(std::uint64_t offset, std::uint64_t size) const;
    /// Returns zeros if the entry is not wholly in the file.
    template <typename T>
    T entry(std::uint64_t table, std::uint64_t index) const;

    Descriptor descriptor_;
    Mapping content_;
};

/// Demangles a function's symbol, and leaves out its result, parameters and template arguments.
std::string plain_function_name(const std::string& symbol);

} // namespace clgauge::detail
