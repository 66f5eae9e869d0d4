// Follows buffers, images and SVM from allocation to their last release.
#pragma once

#include "record/ledger.hpp"

#include <optional>
#include <unordered_map>

namespace clgauge::detail {

class MemoryTracker {
public:
    /// A handle is a `cl_mem`, or the address of SVM.
    using Handle = const void*;

    /// From `open` to `close`, `usage` follows what is allocated in that time.
    void open(ledger::Memory& usage);
    void close(ledger::Memory& usage);

    void allocated(Handle object, std::optional<std::uint64_t> bytes);
    /// Notes a sub-buffer, or an image over a buffer. It has no memory of its own, and keeps its parent's alive.
    void viewed(Handle view, Handle parent);
    bool holds(Handle object);
    void retained(Handle object);
    /// Call this before the driver's release, since another thread may be given the same handle at once.
    void releasing(Handle object);

private:
    struct Object {
        std::uint64_t references = 1;
        std::uint64_t bytes = 0;
        Handle parent = nullptr;
        std::uint64_t serial = 0;
    };

    std::mutex mutex_;
    std::uint64_t next_serial_ = 0;
    std::map<ledger::Memory*, std::uint64_t> first_serials_; ///< An open usage counts the objects from this serial on.
    std::unordered_map<Handle, Object> objects_;
};

} // namespace clgauge::detail
