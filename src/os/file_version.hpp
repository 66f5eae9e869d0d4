// Tells one build of a program or library from another.
#pragma once

#include <cstring>
#include <elf.h>
#include <string>
#include <string_view>
#include <sys/stat.h>

namespace clgauge::detail {

/// Returns the bytes of the build id in a segment of notes, or nothing if it has none.
inline std::string build_id_in(std::string_view notes, std::size_t alignment) {
    const auto aligned = [step = alignment == 8 ? 8U : 4U](std::size_t size) {
        return (size + step - 1) / step * step;
    };
    for (Elf64_Nhdr note{}; notes.size() >= sizeof note;) {
        std::memcpy(&note, notes.data(), sizeof note);
        const std::size_t content = aligned(sizeof note + note.n_namesz);
        if (content + note.n_descsz > notes.size()) {
            break;
        }
        if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note, 3) == "GNU") {
            return std::string{notes.substr(content, note.n_descsz)};
        }
        notes = aligned(content + note.n_descsz) < notes.size() ? notes.substr(aligned(content + note.n_descsz)) : "";
    }
    return {};
}

/// Stands in for a missing build id. It is empty if there is no such file.
inline std::string file_stamp(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) != 0
               ? ""
               : std::to_string(status.st_ino) + ' ' + std::to_string(status.st_size) + ' ' +
                     std::to_string(status.st_mtim.tv_sec) + ' ' + std::to_string(status.st_mtim.tv_nsec);
}

} // namespace clgauge::detail
