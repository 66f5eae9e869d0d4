// Owns a file descriptor, and writes to and waits for descriptors.
#pragma once

#include "os/steady_time.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::detail {

struct FileIdentity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    friend bool operator==(const FileIdentity& a, const FileIdentity& b) {
        return a.device == b.device && a.inode == b.inode;
    }
};

std::optional<FileIdentity> identity_of_file(int descriptor);
std::optional<FileIdentity> identity_of_file(const std::string& path);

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
    void release() { number_ = -1; }

private:
    int number_ = -1;
};

/// Owns a descriptor that stays open inside a measured program, which may close it and get its number again.
class KeptDescriptor {
public:
    KeptDescriptor() = default;
    explicit KeptDescriptor(Descriptor opened);
    KeptDescriptor(KeptDescriptor&&) noexcept = default;
    KeptDescriptor& operator=(KeptDescriptor&& other) noexcept;
    ~KeptDescriptor();

    /// Returns -1 once the program has closed it.
    int number() const;
    /// Returns whether it was opened, even if it has been closed since.
    explicit operator bool() const { return static_cast<bool>(descriptor_); }
    std::optional<FileIdentity> identity() const { return identity_; }

private:
    Descriptor descriptor_;
    std::optional<FileIdentity> identity_;
    int mark_ = 0;
};

/// Gives the calling thread a table of descriptors of its own, with only the standard three. The program can then
/// neither close nor be given one that this thread opens. It does nothing before Linux 5.9.
void use_private_descriptors();

std::string last_os_error();

/// Returns false, with errno set, if not all was written. A closed pipe raises no signal.
bool write_all(int descriptor, std::string_view bytes);

/// Returns when a descriptor is readable, at the deadline (steady ns), or on a signal. Negative ones are ignored.
void wait_until_readable(const std::vector<int>& descriptors, std::uint64_t deadline);
bool is_readable(int descriptor);

} // namespace clgauge::detail
