// Finds an ELF file's tables, and checks every offset.
#include "os/elf_file.hpp"

#include "os/file_version.hpp"
#include "os/strings.hpp"

#include <cstdlib>
#include <cxxabi.h>
#include <fcntl.h>
#include <memory>

namespace clgauge::detail {

ElfFile::ElfFile(const std::string& path) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
        descriptor_ = Descriptor{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
        content_ = Mapping::of_file(descriptor_, Mapping::Access::read);
    }
    if (bytes(0, SELFMAG) != ELFMAG || entry<Elf64_Ehdr>(0, 0).e_ident[EI_CLASS] != ELFCLASS64) {
        content_ = {};
    }
}

std::string_view ElfFile::bytes(std::uint64_t offset, std::uint64_t size) const {
    const bool fits = content_ && offset <= content_.size() && size <= content_.size() - offset;
    return fits ? std::string_view{reinterpret_cast<const char*>(content_.data()) + offset, size} : "";
}

template <typename T>
T ElfFile::entry(std::uint64_t table, std::uint64_t index) const {
    T value{};
    bytes(table + index * sizeof(T), sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
}

std::string ElfFile::build_id() const {
    const auto header = entry<Elf64_Ehdr>(0, 0);
    std::string id;
    for (std::size_t i = 0; i < header.e_phnum && id.empty(); ++i) {
        if (const auto segment = entry<Elf64_Phdr>(header.e_phoff, i); segment.p_type == PT_NOTE) {
            id = build_id_in(bytes(segment.p_offset, segment.p_filesz), segment.p_align);
        }
    }
    return id;
}

std::string ElfFile::symbol_at(std::uint64_t address) const {
    const auto header = entry<Elf64_Ehdr>(0, 0);
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
        const auto table = entry<Elf64_Shdr>(header.e_shoff, i);
        const bool has_symbols = table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM;
        const std::size_t count = has_symbols ? bytes(table.sh_offset, table.sh_size).size() / sizeof(Elf64_Sym) : 0;
        for (std::size_t j = 0; j < count; ++j) {
            const auto symbol = entry<Elf64_Sym>(table.sh_offset, j);
            if (address - symbol.st_value < symbol.st_size && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) {
                const auto strings = entry<Elf64_Shdr>(header.e_shoff, table.sh_link);
                std::string_view name = bytes(strings.sh_offset, strings.sh_size);
                name.remove_prefix(std::min<std::size_t>(symbol.st_name, name.size()));
                return std::string{name.substr(0, name.find('\0'))};
            }
        }
    }
    return {};
}

std::string plain_function_name(const std::string& symbol) {
    std::string whole = symbol.substr(0, symbol.find_first_of(".@")); // Compilers add ".cold" and the like.
    const std::unique_ptr<char, void (*)(void*)> demangled{
        starts_with(whole, "_Z") ? abi::__cxa_demangle(whole.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free};
    if (!demangled) {
        return whole;
    }
    std::string name;
    int depth = 0;
    for (std::string_view rest = demangled.get(); !rest.empty();) {
        if (take_prefix(rest, "(anonymous namespace)::") || take_prefix(rest, " const") || take_prefix(rest, " &")) {
            continue;
        }
        std::size_t length = 1;
        if (depth == 0 && starts_with(rest, "operator") && (name.empty() || name.back() == ':')) {
            length = starts_with(rest, "operator()") ? 10 : std::min(rest.find('('), rest.size());
            name += rest.substr(0, length);
        } else if (const char letter = rest.front(); letter == '(' || letter == '<' || letter == '[') {
            ++depth;
        } else if (letter == ')' || letter == '>' || letter == ']') {
            depth = std::max(0, depth - 1);
        } else if (depth == 0 && letter == ' ') {
            name.clear(); // What came before was a template's result.
        } else if (depth == 0) {
            name += letter;
        }
        rest.remove_prefix(length);
    }
    return name;
}

} // namespace clgauge::detail
