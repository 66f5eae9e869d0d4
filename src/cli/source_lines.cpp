// Reads DWARF with libdw. It uses none of libdwfl, which may ask a debuginfod server.
#include "cli/source_lines.hpp"

#if __has_include(<elfutils/libdw.h>)
#include <elfutils/version.h>
#endif

#if defined(_ELFUTILS_VERSION) && _ELFUTILS_VERSION >= 171
#include "os/libraries.hpp"
#include "record/site_finder.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <filesystem>
#include <memory>

namespace clgauge::detail {
namespace {

/// The library is opened and not linked, so that the tool also runs where it is missing.
struct Libdw {
    Address library = dlopen("libdw.so.1", RTLD_LAZY);
    bool is_whole = library != nullptr;

    Address find(const char* name) {
        const Address found = is_whole ? system_dlsym()(library, name) : nullptr;
        is_whole = found != nullptr;
        return found;
    }

#define CLGAUGE_DWARF(name) \
    decltype(&dwarf_##name) name = reinterpret_cast<decltype(&dwarf_##name)>(find("dwarf_" #name)) // NOLINT
    CLGAUGE_DWARF(begin);
    CLGAUGE_DWARF(end);
    CLGAUGE_DWARF(get_units);
    CLGAUGE_DWARF(haspc);
    CLGAUGE_DWARF(child);
    CLGAUGE_DWARF(siblingof);
    CLGAUGE_DWARF(tag);
    CLGAUGE_DWARF(attr_integrate);
    CLGAUGE_DWARF(formstring);
    CLGAUGE_DWARF(formudata);
    CLGAUGE_DWARF(getsrc_die);
    CLGAUGE_DWARF(lineno);
    CLGAUGE_DWARF(linesrc);
    CLGAUGE_DWARF(getsrcfiles);
    CLGAUGE_DWARF(filesrc);
#undef CLGAUGE_DWARF

    std::string text(Dwarf_Die& entry, unsigned name) const {
        Dwarf_Attribute attribute;
        const char* const value = formstring(attr_integrate(&entry, name, &attribute));
        return value != nullptr ? value : "";
    }

    Dwarf_Word number(Dwarf_Die& entry, unsigned name) const {
        Dwarf_Attribute attribute;
        Dwarf_Word value = 0;
        return formudata(attr_integrate(&entry, name, &attribute), &value) == 0 ? value : 0;
    }

    /// Adds the functions below `parent` that hold the address, the innermost first. Returns whether there is one.
    /// It looks into every entry, since a lambda's code lies outside that of the function which declares it.
    bool add_functions(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& found, int depth = 0) const {
        Dwarf_Die entry;
        for (int status = depth < 256 ? child(&parent, &entry) : 1; status == 0; status = siblingof(&entry, &entry)) {
            const bool is_inlined = tag(&entry) == DW_TAG_inlined_subroutine;
            const bool holds = (is_inlined || tag(&entry) == DW_TAG_subprogram) && haspc(&entry, address) == 1;
            if (((holds || !is_inlined) && add_functions(entry, address, found, depth + 1)) || holds) {
                if (holds) {
                    found.push_back(entry);
                }
                return true;
            }
        }
        return false;
    }

    std::vector<Site> lines_in(Dwarf_Die& unit, Dwarf_Addr address) const {
        Dwarf_Line* const row = getsrc_die(&unit, address);
        Dwarf_Files* files = nullptr;
        int line = 0;
        if (row == nullptr || lineno(row, &line) != 0 || getsrcfiles(&unit, &files, nullptr) != 0) {
            return {};
        }
        std::vector<Site> lines;
        const auto add = [&](const char* file, Dwarf_Word at) {
            Site& site = lines.emplace_back();
            site.file = file != nullptr ? (std::filesystem::path{text(unit, DW_AT_comp_dir)} / file).string() : "";
            site.line = at != 0 ? std::optional{static_cast<std::uint32_t>(at)} : std::nullopt;
        };
        add(linesrc(row, nullptr, nullptr), static_cast<Dwarf_Word>(line));
        std::vector<Dwarf_Die> functions;
        add_functions(unit, address, functions);
        for (Dwarf_Die& function : functions) {
            const std::string symbol = text(function, DW_AT_linkage_name);
            lines.back().function = symbol.empty() ? text(function, DW_AT_name) : symbol;
            if (tag(&function) == DW_TAG_inlined_subroutine) {
                add(filesrc(files, number(function, DW_AT_call_file), nullptr, nullptr),
                    number(function, DW_AT_call_line));
            }
        }
        return lines;
    }
};

std::vector<Site> lines_from_libdw(const Descriptor& module, std::uint64_t address) {
    static const Libdw dw;
    if (!dw.is_whole) {
        return {};
    }
    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf{dw.begin(module.number(), DWARF_C_READ), dw.end};
    // Each unit is asked in turn, since Clang writes no table of their addresses.
    Dwarf_Die unit;
    for (Dwarf_CU* at = nullptr; dwarf && dw.get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
        if (unit.addr != nullptr && dw.haspc(&unit, address) == 1) {
            return dw.lines_in(unit, address);
        }
    }
    return {};
}

} // namespace

void use_debug_information() {
    find_source_lines = lines_from_libdw;
}

} // namespace clgauge::detail
#else
void clgauge::detail::use_debug_information() {}
#endif
