// Reads a program's ELF header, its #! line and its file mode.
#include "session/run/executable.hpp"

#include "os/descriptor.hpp"
#include "os/strings.hpp"

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/// The linker defines it: the header of the library or program that this code is in.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace clgauge::detail {
namespace {

/// The loader preloads nothing into a program that gains rights as it starts.
bool gains_rights(const char* path) {
    struct stat file {};
    if (stat(path, &file) != 0 || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1) {
        return geteuid() != getuid() || getegid() != getgid();
    }
    return ((file.st_mode & S_ISUID) != 0 ? file.st_uid : geteuid()) != getuid() ||
           ((file.st_mode & S_ISGID) != 0 ? file.st_gid : getegid()) != getgid() ||
           (getuid() != 0 && getxattr(path, "security.capability", nullptr, 0) > 0);
}

template <typename T>
bool read_at(const Descriptor& file, std::uint64_t offset, T& record) {
    return pread(file.number(), &record, sizeof record, static_cast<off_t>(offset)) > 0;
}

std::optional<Obstacle> obstacle_in_elf(const Descriptor& file, const ElfW(Ehdr) & header) {
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] || header.e_machine != __ehdr_start.e_machine) {
        return Obstacle::is_foreign;
    }
    ElfW(Phdr) segment{};
    for (std::size_t i = 0; i < header.e_phnum && read_at(file, header.e_phoff + i * sizeof segment, segment); ++i) {
        if (std::array<char, 256> loader{}; segment.p_type == PT_INTERP && read_at(file, segment.p_offset, loader)) {
            loader.back() = '\0';
            return std::strstr(loader.data(), "ld-musl") != nullptr ? std::optional{Obstacle::is_foreign}
                                                                    : std::nullopt;
        }
    }
    return Obstacle::is_static;
}

std::optional<Obstacle> obstacle_at(const char* path, int interpreters_left) {
    const Descriptor file{open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (!file) {
        return errno != EACCES ? std::nullopt
                               : std::optional{gains_rights(path) ? Obstacle::is_privileged : Obstacle::is_unreadable};
    }
    if (ElfW(Ehdr) header{}; read_at(file, 0, header) && std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
        return gains_rights(path) ? Obstacle::is_privileged : obstacle_in_elf(file, header);
    }
    std::array<char, 256> line{}; // The kernel reads no more than this of a #! line.
    if (!read_at(file, 0, line) || line[0] != '#' || line[1] != '!' || interpreters_left == 0) {
        return std::nullopt;
    }
    line.back() = '\0';
    char* const interpreter = &line[2] + std::strspn(&line[2], " \t");
    interpreter[std::strcspn(interpreter, " \t\n")] = '\0';
    return obstacle_at(interpreter, interpreters_left - 1);
}

} // namespace

void Executable::set_path(std::initializer_list<std::string_view> parts) {
    std::size_t size = 0;
    for (const std::string_view part : parts) {
        size += part.copy(&joined_[size], joined_.size() - 1 - size);
    }
    joined_[size] = '\0';
}

Executable Executable::at(const char* path) {
    Executable program;
    program.given_ = path;
    return program;
}

Executable Executable::in_path(const char* name) {
    if (name == nullptr || std::strchr(name, '/') != nullptr) {
        return at(name);
    }
    Executable program;
    const char* const variable = std::getenv("PATH");
    const std::string_view folders = variable != nullptr ? variable : "/bin:/usr/bin";
    for (std::size_t start = 0; start <= folders.size() && !program.exists();) {
        const std::string_view folder = folders.substr(start, folders.find(':', start) - start);
        program.set_path({folder.empty() ? "." : folder, "/", name});
        start += folder.size() + 1;
    }
    return program;
}

Executable Executable::under(int descriptor, const char* path) {
    if (path == nullptr || path[0] == '/' || descriptor == AT_FDCWD) {
        return at(path);
    }
    Executable program;
    std::array<char, 16> number{};
    std::to_chars(number.data(), &number.back(), descriptor);
    program.set_path({"/proc/self/fd/", number.data(), path[0] != '\0' ? "/" : "", path});
    // The link leads to a path with the program's name, unless the file lives only in memory.
    if (std::array<char, 1024> own{};
        path[0] == '\0' && readlink(program.path(), own.data(), own.size() - 1) > 0 && access(own.data(), X_OK) == 0) {
        program.set_path({own.data()});
    }
    return program;
}

bool Executable::exists() const {
    struct stat file {};
    return stat(path(), &file) == 0 && S_ISREG(file.st_mode) && (file.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
}

std::string_view Executable::name() const {
    const std::string_view whole = path();
    return whole.substr(whole.rfind('/') + 1);
}

bool Executable::is_system_helper() const {
    // Python's ctypes runs the static ldconfig to find a library, ldd runs the loader, and NVIDIA's driver runs the
    // setuid nvidia-modprobe to make its device files.
    const std::string_view own = name();
    return own == "ldconfig" || own == "ldconfig.real" || own == "nvidia-modprobe" || starts_with(own, "ld-linux");
}

std::optional<Obstacle> Executable::obstacle() const {
    return obstacle_at(path(), 4);
}

} // namespace clgauge::detail
