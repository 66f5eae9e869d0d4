// Ends another thread's wait for descriptors.
#pragma once

#include "os/descriptor.hpp"

#include <clgauge/error.hpp>

#include <sys/eventfd.h>

namespace clgauge::detail {

class Wakeup {
public:
    /// Throws `Error`.
    Wakeup() : counter_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (!counter_) {
            throw Error{"cannot make an eventfd: " + last_os_error()};
        }
    }

    /// The descriptor is readable from `ring` until `clear`.
    int descriptor() const { return counter_.number(); }
    void ring() const { eventfd_write(counter_.number(), 1); }
    void clear() const {
        eventfd_t rings = 0;
        eventfd_read(counter_.number(), &rings);
    }

private:
    Descriptor counter_;
};

} // namespace clgauge::detail
