// Finds the tool's files, and counts unfollowed programs without taking a lock.
#include "session/run/roster.hpp"

#include "os/strings.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {

const char* ToolFile::find(int access_mode) const {
    for (const char* const way : {path.data(), descriptor_path.data()}) {
        if (struct stat status{}; stat(way, &status) == 0 && status.st_ino == inode && access(way, access_mode) == 0) {
            return way;
        }
    }
    return nullptr;
}

std::optional<ToolFile> ToolFile::parse(std::string_view text) {
    const std::size_t first = text.find(':');
    const std::size_t second = text.find(':', first + 1);
    const std::optional<std::uint64_t> inode = parse_exactly<std::uint64_t>(text.substr(0, first));
    if (!inode || second == std::string_view::npos) {
        return std::nullopt;
    }
    ToolFile file;
    file.inode = *inode;
    text.substr(first + 1, second - first - 1).copy(file.descriptor_path.data(), file.descriptor_path.size() - 1);
    text.substr(second + 1).copy(file.path.data(), file.path.size() - 1);
    return file;
}

std::atomic<std::uint32_t>& Unfollowed::add(std::string_view name, Obstacle obstacle) {
    const std::uint64_t key = (std::hash<std::string_view>{}(name) << 8U) + 1 + index_of(obstacle);
    for (Entry& entry : entries) {
        std::uint64_t found = 0;
        if (entry.key.compare_exchange_strong(found, key)) {
            entry.obstacle = obstacle;
            name.copy(entry.name.data(), entry.name.size() - 1);
        } else if (found != key) {
            continue;
        }
        ++entry.count;
        return entry.count;
    }
    ++others;
    return others;
}

} // namespace clgauge::detail
