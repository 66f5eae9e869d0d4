// Locks one byte of the file's folder, at an offset that is a hash of the file's name.
#include "os/file_claim.hpp"

#include "os/descriptor.hpp"
#include "os/stable_hash.hpp"

#include <cerrno>
#include <fcntl.h>
#include <limits>
#include <map>
#include <mutex>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

namespace clgauge::detail {

std::filesystem::path resolved_path(std::filesystem::path path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    for (int depth = 0; depth < 40 && fs::is_symlink(path, ignored); ++depth) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return canonical.empty() ? path : canonical;
}

bool is_replaced_when_written(const std::string& path) {
    const std::optional<FileIdentity> file = identity_of_file(path);
    std::error_code ignored;
    return !path.empty() &&
           (!file || (std::filesystem::is_regular_file(path, ignored) && !(file == identity_of_file(STDOUT_FILENO)) &&
                      !(file == identity_of_file(STDERR_FILENO))));
}

class FileClaim {
public:
    explicit FileClaim(const std::filesystem::path& path)
        : offset_(static_cast<off_t>(StableHash{}.add(path.filename().native()).value() %
                                     static_cast<std::uint64_t>(std::numeric_limits<off_t>::max()))) {
        const Descriptor opened{open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
        folder_ = fcntl(opened.number(), F_DUPFD_CLOEXEC, 3); // It must not stand in for a closed standard stream.
        identity_ = identity_of_file(folder_);
    }
    FileClaim(const FileClaim&) = delete;
    FileClaim& operator=(const FileClaim&) = delete;

    ~FileClaim() {
        // A measured program may have closed it, and got its number again.
        if (identity_ && identity_of_file(folder_) == identity_) {
            if (owner_ == getpid()) {
                control(F_OFD_SETLK, F_UNLCK); // A forked child that lingers would keep the lock.
            }
            close(folder_);
        }
    }

    /// A folder takes only shared locks, so each process looks for another's before it sets its own. An flock keeps
    /// the two steps together. It is not waited for long, since it may be that of a user's `flock . command`.
    bool take() const {
        for (int attempt = 0; attempt < 200 && flock(folder_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
             ++attempt) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
        const bool is_free = control(F_OFD_GETLK, F_WRLCK) == F_UNLCK;
        if (is_free) {
            control(F_OFD_SETLK, F_RDLCK);
        }
        flock(folder_, LOCK_UN);
        return is_free;
    }

private:
    /// Returns the type of lock that `fcntl` answers with, or `F_UNLCK` if it fails.
    int control(int command, short type) const {
        struct flock lock {};
        lock.l_type = type;
        lock.l_whence = SEEK_SET;
        lock.l_start = offset_;
        lock.l_len = 1;
        return fcntl(folder_, command, &lock) == 0 ? lock.l_type : F_UNLCK;
    }

    off_t offset_;
    int folder_ = -1;
    std::optional<FileIdentity> identity_;
    pid_t owner_ = getpid();
};

std::shared_ptr<const FileClaim> claim_file(const std::string& path) {
    // A process is no rival of its own, as when its second session begins before the first is destroyed.
    static std::mutex mutex;
    static std::map<std::pair<pid_t, std::string>, std::weak_ptr<const FileClaim>> held;
    const std::lock_guard guard{mutex};
    for (auto entry = held.begin(); entry != held.end();) {
        entry = entry->second.expired() ? held.erase(entry) : std::next(entry);
    }
    const std::filesystem::path target = resolved_path(path);
    std::weak_ptr<const FileClaim>& known = held[{getpid(), target.string()}];
    std::shared_ptr<const FileClaim> claim = known.lock();
    if (!claim) {
        claim = std::make_shared<const FileClaim>(target);
        known = claim = claim->take() ? claim : nullptr;
    }
    return claim;
}

} // namespace clgauge::detail
