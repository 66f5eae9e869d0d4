// Owns mapped memory, of this process alone or shared with others.
#pragma once

#include "os/descriptor.hpp"

#include <cstddef>
#include <memory>

namespace clgauge::detail {

/// A mapping that could not be made is empty. Pages cost memory only once they are touched.
class Mapping {
public:
    enum class Access { read, write };

    Mapping() = default;
    static Mapping anonymous(std::size_t size);
    static Mapping shared_with_forks(std::size_t size);
    static Mapping of_file(const Descriptor& file, Access access);

    std::byte* data() const { return data_.get(); }
    std::size_t size() const { return data_.get_deleter().size; }
    explicit operator bool() const { return data_ != nullptr; }

    /// Has these bytes' pages made in one call, which costs less than a fault for each. Before Linux 5.14 it does
    /// nothing.
    void fault_in(std::size_t offset, std::size_t bytes) const;

private:
    struct Unmap {
        std::size_t size;
        void operator()(std::byte* data) const;
    };

    Mapping(std::size_t size, int protection, int flags, int descriptor);

    std::unique_ptr<std::byte, Unmap> data_;
};

/// Returns how much address space a block that would like `wanted` bytes may reserve. Unused pages count against
/// `ulimit -v` too, so under that limit a block takes only a sixty-fourth of it, but never less than `least`.
std::size_t affordable_size(std::size_t wanted, std::size_t least);

/// Makes a file of zeros that has no name and lives in memory.
Descriptor memory_file(std::size_t size);

} // namespace clgauge::detail
