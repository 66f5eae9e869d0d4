// Takes flock on a hidden lock file beside the file to be protected.
#include "os/file_lock.hpp"

#include <clgauge/error.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace clgauge::detail {

FileLock::FileLock(const std::string& path, Nanoseconds timeout) {
    std::error_code ignored;
    lock_path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    lock_path_.replace_filename("." + lock_path_.filename().string() + ".lock");
    for (const std::uint64_t deadline = steady_ns_after(timeout);;) {
        lock_ = Descriptor{open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
        if (!lock_) {
            throw Error{fmt::format("cannot lock '{}': {}. Choose another path.", path, last_os_error())};
        }
        const bool is_taken = flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        // The last holder may have removed the lock file between our open and our flock.
        if (struct stat status{}; !is_taken && (fstat(lock_.number(), &status) != 0 || status.st_nlink != 0)) {
            return;
        }
        if (is_taken && steady_ns() >= deadline) {
            throw Error{
                fmt::format("another process is writing '{}'. Wait for it, or give each a file of its own.", path)};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
}

FileLock::~FileLock() {
    unlink(lock_path_.c_str());
}

} // namespace clgauge::detail
