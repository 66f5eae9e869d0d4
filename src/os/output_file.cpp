// Writes to a hidden spare file, and then renames it or exchanges it with the visible one.
#include "os/output_file.hpp"

#include "os/file_claim.hpp"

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

int standard_stream(const FileIdentity& file) {
    for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
        if (identity_of_file(number) == file) {
            return number;
        }
    }
    return -1;
}

KeptDescriptor open_stream(const char* path, const FileIdentity& file, int flags) {
    const int standard = standard_stream(file);
    return KeptDescriptor{
        Descriptor{standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 3) : open(path, O_WRONLY | O_CLOEXEC | flags)}};
}

/// Gives the spare the owner, group and mode of the file that it replaces, as far as we may.
void copy_access(const struct stat& replaced, int spare) {
    mode_t mode = replaced.st_mode & 0777U;
    if (fchown(spare, replaced.st_uid, replaced.st_gid) != 0 &&
        fchown(spare, static_cast<uid_t>(-1), replaced.st_gid) != 0) {
        mode &= 0707U | (mode << 3U); // Our own group gets no more than everyone had.
    }
    fchmod(spare, mode);
}

} // namespace

// Renaming over a link would replace the link, so it is followed.
OutputFile::OutputFile(const std::string& path) : given_(path), path_(resolved_path(path)) {
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    if (!exists && (errno != ENOENT || path.empty() || path.back() == '/')) {
        fail();
    }
    if (const FileIdentity file{status.st_dev, status.st_ino};
        exists && (standard_stream(file) >= 0 || !S_ISREG(status.st_mode))) {
        stream_ = open_stream(path.c_str(), file, 0);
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

/// Opens the stream again if the program has closed it, unless its path now leads elsewhere.
int OutputFile::stream_number() {
    if (stream_.number() < 0) {
        const FileIdentity file = stream_.identity().value_or(FileIdentity{});
        struct stat status {};
        const bool is_reachable = standard_stream(file) >= 0 || (stat(path_.c_str(), &status) == 0 &&
                                                                 FileIdentity{status.st_dev, status.st_ino} == file);
        // A named pipe may have lost its reader meanwhile, and must not be waited for.
        KeptDescriptor again = is_reachable ? open_stream(path_.c_str(), file, O_NONBLOCK) : KeptDescriptor{};
        if (!again) {
            throw Error{fmt::format("cannot write '{}': the program has closed it. Name a regular file.", given_)};
        }
        stream_ = std::move(again);
    }
    return stream_.number();
}

Descriptor OutputFile::reopen(const Copy& copy, const fs::path& path) {
    Descriptor opened{copy.file ? open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1};
    if (opened && !(identity_of_file(opened.number()) == copy.file)) {
        errno = ESTALE;
        return {};
    }
    return opened;
}

/// Makes a new and empty spare if there is none, or if it is no longer the file that we wrote.
Descriptor OutputFile::open_spare() {
    Descriptor opened = reopen(spare_, spare_path_);
    if (!opened) {
        unlink(spare_path_.c_str());
        struct stat replaced {};
        const bool replaces = stat(path_.c_str(), &replaced) == 0;
        opened = Descriptor{open(spare_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666)};
        if (!opened) {
            fail();
        }
        spare_ = {identity_of_file(opened.number()), 0};
        if (replaces) {
            copy_access(replaced, opened.number());
        }
    }
    return opened;
}

void OutputFile::extend(Copy& copy, const Descriptor& opened, std::initializer_list<std::string_view> pieces,
                        std::string_view tail) const {
    const int file = opened.number();
    std::size_t size = copy.kept;
    bool is_written = opened && lseek(file, static_cast<off_t>(size), SEEK_SET) >= 0;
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
    const Descriptor spare = open_spare();
    extend(spare_, spare, {front.substr(spare_.kept)}, tail);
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
        extend(shown_, reopen(shown_, path_), {piece}, tail);
    } else {
        extend(spare_, spare_.file ? reopen(spare_, spare_path_) : open_spare(), {*spare_lacks_, piece}, tail);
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
        if (!write_all(stream_number(), content)) {
            fail();
        }
        return;
    }
    spare_ = {};
    extend(spare_, open_spare(), {content}, {});
    rename_spare();
    shown_ = {};
}

} // namespace clgauge::detail
