// Owns mapped memory, of this process alone or shared with others.
#pragma once

#include "os/descriptor.hpp"

#include <cstddef>

namespace clgauge::detail {

/// Each way to make one gives an empty mapping on failure. Pages cost memory only once they are touched.
class Mapping {
public:
    enum class Access { read, write };

    Mapping() = default;
    static Mapping anonymous(std::size_t size);
    static Mapping of_file(const Descriptor& file, Access access);

    Mapping(Mapping&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
    Mapping& operator=(Mapping&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Mapping();

    std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }
    explicit operator bool() const { return data_ != nullptr; }

private:
    Mapping(std::size_t size, int protection, int flags, int descriptor);

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

/// How much address space a block that would like `wanted` bytes may reserve. Unused pages count against `ulimit -v`
/// too, so under that limit a block takes only a sixty-fourth of it, but never less than `least`.
std::size_t affordable_size(std::size_t wanted, std::size_t least);

/// A file of zeros that has no name and lives in memory.
Descriptor memory_file(std::size_t size);

} // namespace clgauge::detail
