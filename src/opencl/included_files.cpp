// Follows #include lines through the folders in which a driver would look.
#include "opencl/included_files.hpp"

#include "os/descriptor.hpp"
#include "os/stable_hash.hpp"
#include "os/strings.hpp"
#include "record/handle_hash.hpp"

#include <cerrno>
#include <fcntl.h>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t most_included_files = 1024;
constexpr off_t largest_included_file = 16 << 20;

void skip_spaces(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Returns the text before the next of the characters `ends`, and removes it and that character.
std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

/// Returns the working folder as an empty string, and then each `-I` folder with a slash at its end.
std::vector<std::string> include_folders(std::string_view options) {
    std::vector<std::string> folders{""};
    while (!options.empty()) {
        const bool names_folder = take_prefix(options, "-I");
        skip_spaces(options);
        if (names_folder) {
            const std::string_view ends = take_prefix(options, "\"") ? "\"" : " \t\n";
            folders.push_back(std::string{take_until(options, ends)} + '/');
        } else if (!starts_with(options, "-I")) {
            take_until(options, " \t\n");
        }
    }
    return folders;
}

/// Reads each file only once, so that files which include each other cause no endless loop.
class IncludedFiles {
public:
    explicit IncludedFiles(std::string_view options) : folders_(include_folders(options)) {}

    void add(const std::vector<std::string>& names, const std::string& beside) {
        for (const std::string& name : names) {
            add_file(beside + name);
            for (const std::string& folder : folders_) {
                add_file(folder + name);
            }
        }
    }

    std::uint64_t hash() const { return hash_; }

private:
    void add_file(const std::string& path) {
        struct stat status {};
        // Only regular files are read, since reading a pipe would take what the driver is to get.
        if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > largest_included_file ||
            seen_.size() == most_included_files || !seen_.emplace(status.st_dev, status.st_ino).second) {
            return;
        }
        std::string text(static_cast<std::size_t>(status.st_size), '\0');
        if (const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
            !file || read(file.number(), text.data(), text.size()) < 0) {
            return;
        }
        hash_ = hash_combine(hash_, StableHash{}.add(text).value());
        add(included_names(text), path.substr(0, path.rfind('/') + 1));
    }

    std::vector<std::string> folders_;
    std::set<std::pair<dev_t, ino_t>> seen_;
    std::uint64_t hash_ = 0;
};

} // namespace

std::vector<std::string> included_names(std::string_view source) {
    std::vector<std::string> names;
    for (std::size_t place = 0; (place = source.find('#')) != std::string_view::npos;) {
        source.remove_prefix(place + 1);
        skip_spaces(source);
        if (take_prefix(source, "include")) {
            skip_spaces(source);
            if (take_prefix(source, "\"") || take_prefix(source, "<")) {
                names.emplace_back(take_until(source, "\">\n"));
            }
        }
    }
    return names;
}

std::uint64_t hash_of_included(const std::vector<std::string>& names, std::string_view options) {
    if (names.empty()) {
        return 0;
    }
    const int error = errno;
    IncludedFiles files{options};
    files.add(names, "");
    errno = error;
    return files.hash();
}

} // namespace clgauge::detail
