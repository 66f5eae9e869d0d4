#include "tune/code_files.hpp"

#include "os/process_table.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "tune/file_hash.hpp"

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <set>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::int64_t file_time_ns(const timespec& time) {
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

/// A log then still applies when its folder has been moved or copied.
std::string relative_if_below(const std::string& path) {
    std::error_code ignored;
    const std::filesystem::path whole = std::filesystem::absolute(path, ignored).lexically_normal();
    const std::string relative = whole.lexically_relative(std::filesystem::current_path(ignored));
    return relative.empty() || starts_with(relative, "../") ? whole.string() : relative;
}

std::string name_without_version(const std::string& path) {
    const std::string name = std::filesystem::path{path}.filename();
    return name.substr(0, name.find(".so"));
}

} // namespace

CodeFiles::CodeFiles() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    start_ns_ = file_time_ns(now);
}

bool CodeFiles::is_newly_written(const std::string& path) const {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && file_time_ns(status.st_ctim) > start_ns_;
}

std::optional<std::string> CodeFiles::hash_of(const std::string& path) {
    if (const auto known = known_.find(path); known != known_.end() && !is_newly_written(path)) {
        return known->second;
    }
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) {
        return std::nullopt;
    }
    return known_[path] = hash_of_files({path});
}

FileHashes CodeFiles::hashes_of(const std::vector<std::string>& paths) {
    FileHashes hashes;
    for (const std::string& given : paths) {
        const std::string path = relative_if_below(given);
        if (const std::optional<std::string> hash = is_newly_written(path) ? std::nullopt : hash_of(path)) {
            hashes.emplace(path, *hash);
        }
    }
    return hashes;
}

std::optional<std::string> CodeFiles::changed_file(const FileHashes& logged, const std::vector<std::string>& in_use) {
    std::map<std::string, std::set<std::string>> hashes_by_name;
    for (const auto& [path, hash] : logged) {
        if (hash_of(path).value_or(hash) != hash) {
            return path;
        }
        hashes_by_name[name_without_version(path)].insert(hash);
    }
    for (const auto& [path, hash] : hashes_of(in_use)) {
        const auto namesakes = hashes_by_name.find(name_without_version(path));
        if (namesakes != hashes_by_name.end() && namesakes->second.count(hash) == 0) {
            return path;
        }
    }
    return std::nullopt;
}

bool is_users_file(const std::string& path) {
    const std::string cache = environment_variable("POCL_CACHE_DIR").value_or("");
    const auto systems = {"/bin/", "/sbin/", "/lib/", "/lib64/", "/usr/bin/", "/usr/sbin/", "/usr/lib/", "/usr/lib64/"};
    return std::none_of(systems.begin(), systems.end(),
                        [&](const char* folder) { return starts_with(path, folder); }) &&
           path.find("/kcache/") == std::string::npos && (cache.empty() || !starts_with(path, cache + "/"));
}

std::vector<std::string> loaded_user_libraries() {
    std::vector<int> processes{getpid()};
    for (const LiveProcess& process : live_descendants({})) {
        if (process.parent == processes.front()) {
            processes.push_back(process.id);
        }
    }
    std::set<std::string> paths;
    for (const int process : processes) {
        for (const std::string& maps : read_proc_file(std::to_string(process) + "/maps")) {
            std::istringstream lines{maps};
            for (std::string line; std::getline(lines, line);) {
                const std::size_t path = line.find('/');
                if (path != std::string::npos && line.find(" r-xp ") < path && is_users_file(line.substr(path))) {
                    paths.insert(line.substr(path));
                }
            }
        }
    }
    paths.erase(own_executable());
    return {paths.begin(), paths.end()};
}

} // namespace clgauge::detail
