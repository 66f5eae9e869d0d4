// Empties caches by reading more than they hold. A fill would leave dirty lines for the next kernel to pay for.
#pragma once

#include "record/device_description.hpp"

#include <memory>
#include <vector>

namespace clgauge::detail {

class SideQueue;

class CacheFlusher {
public:
    /// With no device, it empties the host's caches. Throws `Error`.
    explicit CacheFlusher(const std::vector<DeviceDescription>& devices);
    ~CacheFlusher();
    CacheFlusher(const CacheFlusher&) = delete;
    CacheFlusher& operator=(const CacheFlusher&) = delete;

    void flush();

private:
    struct Reader {
        std::unique_ptr<SideQueue> queue;
        std::size_t work_items = 0;
    };

    std::vector<Reader> readers_;
    std::vector<char> host_;
};

} // namespace clgauge::detail
