// Writes a file that is replaced by rename, so that it is whole at every moment.
#pragma once

#include "os/descriptor.hpp"

#include <filesystem>
#include <optional>

namespace clgauge::detail {

/// Every member throws `Error` on failure, and leaves the file as it was. Only a pipe or a device stays open between
/// two calls, since a measured program may close our descriptors.
class OutputFile {
public:
    /// Checks that the path can be written, and leaves what is there alone.
    explicit OutputFile(const std::string& path);
    ~OutputFile();

    /// Writes `front` and `tail`. `front` must begin with the last call's, so that only what is new has to be written.
    /// Returns false if the update was put off, as it is on a file system where each one costs the whole file.
    bool grow(std::string_view front, std::string_view tail);

    /// Adds `piece` to the earlier ones, without keeping them in memory. A pipe gets only the last tail. On a file
    /// system that cannot exchange two names it writes in place, where a kill may cut the last piece short.
    void append(std::string_view piece, std::string_view tail, bool is_last);

    /// Replaces the whole content. A pipe or a device gets only this, and nothing from `grow`.
    void replace(std::string_view content);

    /// Works as `replace`, but writes nothing to a pipe or a device. It returns true, since it is never put off.
    bool rewrite(std::string_view content) { return is_stream() || (replace(content), true); }

    bool is_there() const;
    bool is_stream() const { return static_cast<bool>(stream_); }

private:
    /// The first `kept` bytes of the file are known to be right.
    struct Copy {
        std::optional<FileIdentity> file;
        std::size_t kept = 0;
    };

    [[noreturn]] void fail() const;
    int stream_number();
    Descriptor open_spare();
    static Descriptor reopen(const Copy& copy, const std::filesystem::path& path);
    void extend(Copy& copy, const Descriptor& opened, std::initializer_list<std::string_view> pieces,
                std::string_view tail) const;
    bool exchange();
    void rename_spare();

    std::string given_;
    std::filesystem::path path_;
    std::filesystem::path spare_path_;
    KeptDescriptor stream_;
    Copy shown_;
    Copy spare_;
    std::uint64_t next_rewrite_ = 0;
    std::optional<std::string> spare_lacks_ = ""; ///< The spare lacks this piece. It is unset once we write in place.
};

} // namespace clgauge::detail
