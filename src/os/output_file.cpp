// Writes to a hidden spare file, and then renames it or exchanges it with the visible one.
#include "os/output_file.hpp"

#include <clgauge/error.hpp>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

namespace fs = std::filesystem;

// Up to this size each update is a new file, so a reader that has the old one open never sees it change.
constexpr std::size_t small_size = 1 << 16;

/// Renaming over a link would replace the link, so it is followed, also when its target is not there yet.
fs::path final_target(fs::path path) {
    std::error_code ignored;
    for (int depth = 0; depth < 40 && fs::is_symlink(path, ignored); ++depth) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return canonical.empty() ? path : canonical;
}

int standard_stream(const struct stat& file) {
    for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
        if (struct stat stream{};
            fstat(number, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
            return number;
        }
    }
    return -1;
}

} // namespace

OutputFile::OutputFile(const std::string& path) : given_(path), path_(final_target(path)) {
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    if (!exists && (errno != ENOENT || path.empty() || path.back() == '/')) {
        fail();
    }
    const int standard = exists ? standard_stream(status) : -1;
    if (standard >= 0 || (exists && !S_ISREG(status.st_mode))) {
        stream_ =
            Descriptor{standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 3) : open(path.c_str(), O_WRONLY | O_CLOEXEC)};
        if (!stream_) {
            fail();
        }
        return;
    }
    if (exists && access(path.c_str(), W_OK) != 0) {
        fail();
    }
    spare_path_ = path_.parent_path() / fmt::format(".clgauge-{}-{:x}.tmp", getpid(), std::hash<std::string>{}(path_));
    open_spare(); // This proves that the folder can be written.
    unlink(spare_path_.c_str());
    spare_ = {};
}

OutputFile::~OutputFile() {
    if (spare_.file) {
        unlink(spare_path_.c_str());
    }
}

bool OutputFile::is_there() const {
    return !stream_ && access(path_.c_str(), F_OK) == 0;
}

void OutputFile::fail() const {
    const char* const advice = errno == ENOENT   ? "Create its folder first."
                               : errno == EISDIR ? "Name a file in it."
                               : errno == ENOSPC ? "Free some space."
                                                 : "Choose another path.";
    throw Error{fmt::format("cannot write '{}': {}. {}", given_, last_os_error(), advice)};
}

OutputFile::Copy& OutputFile::open_spare() {
    if (!spare_.file) {
        unlink(spare_path_.c_str());
        spare_.file = Descriptor{open(spare_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
        if (!spare_.file) {
            fail();
        }
        if (struct stat status{}; stat(path_.c_str(), &status) == 0) {
            fchmod(spare_.file.number(), status.st_mode & 0777U);
        }
    }
    return spare_;
}

void OutputFile::extend(Copy& copy, std::initializer_list<std::string_view> pieces, std::string_view tail) const {
    const int file = copy.file.number();
    std::size_t size = copy.kept;
    bool is_written = lseek(file, static_cast<off_t>(size), SEEK_SET) >= 0;
    for (const std::string_view piece : pieces) {
        is_written = is_written && write_all(file, piece);
        size += piece.size();
    }
    if (!is_written || !write_all(file, tail) || ftruncate(file, static_cast<off_t>(size + tail.size())) != 0) {
        fail();
    }
    copy.kept = size;
}

/// Swaps the names of the spare and the visible file, so that each only ever has to be appended to.
bool OutputFile::exchange() {
    // glibc has renameat2 and RENAME_EXCHANGE only from version 2.28.
    constexpr long rename_exchange = 2;
    const bool is_done = syscall(SYS_renameat2, long{AT_FDCWD}, spare_path_.c_str(), long{AT_FDCWD}, path_.c_str(),
                                 rename_exchange) == 0;
    if (is_done) {
        std::swap(shown_, spare_);
    }
    return is_done;
}

void OutputFile::rename_spare() {
    if (std::rename(spare_path_.c_str(), path_.c_str()) != 0) {
        fail();
    }
    shown_ = std::exchange(spare_, {});
}

bool OutputFile::grow(std::string_view front, std::string_view tail) {
    const std::uint64_t start = steady_ns();
    if (stream_ || start < next_rewrite_) {
        return static_cast<bool>(stream_);
    }
    extend(open_spare(), {front.substr(spare_.kept)}, tail);
    if (front.size() <= small_size || !shown_.file) {
        rename_spare();
    } else if (!exchange()) {
        rename_spare();
        next_rewrite_ = steady_ns() + std::min<std::uint64_t>(20 * (steady_ns() - start), 500'000'000);
    }
    return true;
}

void OutputFile::append(std::string_view piece, std::string_view tail, bool is_last) {
    if (stream_) {
        replace(piece);
        replace(is_last ? tail : "");
    } else if (!spare_lacks_) {
        extend(shown_, {piece}, tail);
    } else {
        extend(open_spare(), {*spare_lacks_, piece}, tail);
        spare_lacks_ = piece;
        if (!shown_.file) {
            rename_spare();
        } else if (!exchange()) {
            rename_spare();
            spare_lacks_.reset();
        }
    }
}

void OutputFile::replace(std::string_view content) {
    if (stream_) {
        if (!write_all(stream_.number(), content)) {
            fail();
        }
        return;
    }
    spare_ = {};
    extend(open_spare(), {content}, {});
    rename_spare();
    shown_ = {};
}

} // namespace clgauge::detail
