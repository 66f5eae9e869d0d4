// A file that is replaced by rename, so that it is whole at every moment.
#pragma once

#include "os/descriptor.hpp"

#include <filesystem>
#include <optional>

namespace clgauge::detail {

/// Every member throws `Error` on failure, and leaves the file as it was.
class OutputFile {
public:
    /// Checks that the path can be written, and leaves what is there alone.
    explicit OutputFile(const std::string& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// `front` must begin with the last call's, which lets a long file grow at the cost of what is new.
    /// False if it was put off, as it is on a file system where each update costs the whole file.
    bool grow(std::string_view front, std::string_view tail);

    /// Adds to what earlier calls gave, and keeps none of it. A pipe gets only the last tail. On a file system that
    /// cannot exchange two names it writes in place, where a kill may cut the last piece short.
    void append(std::string_view piece, std::string_view tail, bool is_last);

    /// A pipe or a device gets this alone.
    void replace(std::string_view content);

    /// As `replace`, but a pipe or a device is left waiting. Always true.
    bool rewrite(std::string_view content) { return stream_ || (replace(content), true); }

    bool is_there() const;
    bool is_same_file(const OutputFile& other) const { return !stream_ && path_ == other.path_; }

private:
    /// A file whose first `kept` bytes are known to be right.
    struct Copy {
        Descriptor file;
        std::size_t kept = 0;
    };

    [[noreturn]] void fail() const;
    Descriptor new_spare() const;
    void extend(Copy& copy, std::initializer_list<std::string_view> pieces, std::string_view tail) const;
    void fill_spare(std::string_view front, std::string_view tail);
    bool exchange();
    void rename_spare();

    std::string given_;
    std::filesystem::path path_;
    std::filesystem::path spare_path_;
    Descriptor stream_;
    Copy shown_;
    Copy spare_;
    std::uint64_t next_rewrite_ = 0;
    std::optional<std::string> spare_lacks_ = ""; ///< of what was appended; none once it writes in place
};

} // namespace clgauge::detail
