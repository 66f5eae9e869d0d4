// Owns a file descriptor, and writes to and waits for descriptors.
#pragma once

#include "os/steady_time.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::detail {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

std::string last_os_error();

/// Returns false, with errno set, if not all was written. A closed pipe raises no signal.
bool write_all(int descriptor, std::string_view bytes);

/// Returns when a descriptor is readable, at the deadline (steady ns), or on a signal. Negative ones are ignored.
void wait_until_readable(const std::vector<int>& descriptors, std::uint64_t deadline);
bool is_readable(int descriptor);

} // namespace clgauge::detail
