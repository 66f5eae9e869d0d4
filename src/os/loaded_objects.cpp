// Reads the ELF headers of loaded objects, and rewrites their import slots.
#include "os/loaded_objects.hpp"

#include "os/file_version.hpp"
#include "os/spin_lock.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

using Segment = ElfW(Phdr);
using Relocation = ElfW(Rela);

/// No object can be unloaded meanwhile, so `visit` must not call the dynamic linker. It returns true to stop.
template <typename Visit>
void visit_objects(Visit visit) {
    struct Walk {
        Visit& visit;
        LoadedObject object;
    } walk{visit, {}};
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* data) {
            auto& [visit_one, object] = *static_cast<Walk*>(data);
            object.path = info->dlpi_name;
            object.bias = info->dlpi_addr;
            object.segments = info->dlpi_phdr;
            object.segment_count = info->dlpi_phnum;
            const bool stops = visit_one(object);
            ++object.position;
            return stops ? 1 : 0;
        },
        &walk);
}

std::atomic<std::size_t> objects_at_start{SIZE_MAX};

[[gnu::constructor]] void count_objects_at_start() {
    objects_at_start = load_counts().present;
}

const Segment* segment_of_type(const LoadedObject& object, ElfW(Word) type) {
    const Segment* const end = object.segments + object.segment_count;
    const Segment* const found =
        std::find_if(object.segments, end, [&](const Segment& segment) { return segment.p_type == type; });
    return found != end ? found : nullptr;
}

/// It calls no library function, since AddressSanitizer would object to reading the gaps between constants.
[[gnu::no_sanitize_address]] bool bytes_contain(const char* bytes, std::size_t size, const char* text,
                                                std::size_t length) {
    for (std::size_t start = 0; start + length <= size; ++start) {
        std::size_t same = 0;
        while (same < length && bytes[start + same] == text[same]) {
            ++same;
        }
        if (same == length) {
            return true;
        }
    }
    return false;
}

class DynamicSection {
public:
    DynamicSection(const LoadedObject& object, const Segment& segment)
        : bias_(object.bias), entries_(reinterpret_cast<const ElfW(Dyn) *>(bias_ + segment.p_vaddr)) {}

    std::uintptr_t number(ElfW(Sxword) tag) const {
        const ElfW(Dyn)* entry = entries_;
        while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
            ++entry;
        }
        return entry->d_tag == tag ? entry->d_un.d_val : 0;
    }

    /// glibc has added the bias already, unless the section is read-only.
    template <typename T>
    const T* table(ElfW(Sxword) tag) const {
        const std::uintptr_t address = number(tag);
        return reinterpret_cast<const T*>(address < bias_ ? address + bias_ : address);
    }

private:
    std::uintptr_t bias_;
    const ElfW(Dyn) * entries_;
};

std::vector<Import> imports_of(const LoadedObject& object, const std::function<bool(const char*)>& wants_name) {
    const Segment* const segment = segment_of_type(object, PT_DYNAMIC);
    if (segment == nullptr) {
        return {};
    }
    const DynamicSection dynamic{object, *segment};
    const auto* const symbols = dynamic.table<ElfW(Sym)>(DT_SYMTAB);
    const auto* const names = dynamic.table<char>(DT_STRTAB);
    std::vector<Import> imports;
    const auto read = [&](ElfW(Sxword) table_tag, ElfW(Sxword) size_tag, std::size_t first) {
        const auto* const relocations = dynamic.table<Relocation>(table_tag);
        for (std::size_t i = first, count = dynamic.number(size_tag) / sizeof(Relocation); i < count; ++i) {
            const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocations[i].r_info)];
            const bool is_lazy = table_tag == DT_JMPREL;
            const unsigned type = ELF64_ST_TYPE(symbol.st_info);
            if ((type == STT_FUNC || type == STT_NOTYPE) && symbol.st_name != 0 && wants_name(names + symbol.st_name)) {
                imports.push_back({names + symbol.st_name,
                                   reinterpret_cast<Address*>(object.bias + relocations[i].r_offset), is_lazy});
            }
        }
    };
    read(DT_RELA, DT_RELASZ, dynamic.number(DT_RELACOUNT)); // The first entries are many, and name no symbol.
    read(DT_JMPREL, DT_PLTRELSZ, 0);
    return imports;
}

SpinLock page_protection;

} // namespace

bool LoadedObject::holds(const void* address) const {
    return std::any_of(segments, segments + segment_count, [&](const Segment& segment) {
        return segment.p_type == PT_LOAD &&
               reinterpret_cast<std::uintptr_t>(address) - (bias + segment.p_vaddr) < segment.p_memsz;
    });
}

bool LoadedObject::mentions(std::string_view text) const {
    return std::any_of(segments, segments + segment_count, [&](const Segment& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_W)) == PF_R &&
               bytes_contain(reinterpret_cast<const char*>(bias + segment.p_vaddr), segment.p_filesz, text.data(),
                             text.size());
    });
}

bool LoadedObject::was_loaded_at_start() const {
    return position < (was_opened_late() ? 1 : objects_at_start.load()); // A late copy knows only that of the program.
}

std::pair<std::uintptr_t, std::uintptr_t> LoadedObject::extent() const {
    std::pair<std::uintptr_t, std::uintptr_t> range{UINTPTR_MAX, 0};
    std::for_each(segments, segments + segment_count, [&](const Segment& segment) {
        if (const std::uintptr_t start = bias + segment.p_vaddr; segment.p_type == PT_LOAD) {
            range = {std::min(range.first, start), std::max(range.second, start + segment.p_memsz)};
        }
    });
    return range;
}

std::string LoadedObject::build_id() const {
    std::string id;
    std::for_each(segments, segments + segment_count, [&](const Segment& segment) {
        const auto* const notes = reinterpret_cast<const char*>(bias + segment.p_vaddr);
        if (segment.p_type == PT_NOTE && id.empty() && holds(notes)) {
            id = build_id_in({notes, segment.p_filesz}, segment.p_align);
        }
    });
    return id;
}

std::vector<LoadedObject> loaded_objects() {
    std::vector<LoadedObject> objects;
    visit_objects([&](const LoadedObject& object) {
        objects.push_back(object);
        return false;
    });
    return objects;
}

std::optional<LoadedObject> object_holding(const void* address) {
    std::optional<LoadedObject> holder;
    visit_objects([&](const LoadedObject& object) {
        if (object.holds(address)) {
            holder = object;
        }
        return holder.has_value();
    });
    return holder;
}

LoadCounts load_counts() {
    LoadCounts counts;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* data) {
            auto& so_far = *static_cast<LoadCounts*>(data);
            so_far = {info->dlpi_adds, info->dlpi_subs, so_far.present + 1};
            return 0;
        },
        &counts);
    return counts;
}

std::uint64_t unload_count() {
    std::uint64_t count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* data) {
            *static_cast<std::uint64_t*>(data) = info->dlpi_subs;
            return 1;
        },
        &count);
    return count;
}

std::string file_mapped_at(const void* address) {
    const auto wanted = reinterpret_cast<std::uintptr_t>(address);
    for (const std::string& maps : read_proc_file("self/maps")) {
        for (std::size_t line = 0, end = 0; (end = maps.find('\n', line)) != std::string::npos; line = end + 1) {
            char* dash = nullptr;
            if (std::strtoull(&maps[line], &dash, 16) <= wanted && wanted < std::strtoull(dash + 1, nullptr, 16)) {
                const std::size_t path = std::min(maps.find('/', line), end);
                return maps.substr(path, end - path);
            }
        }
    }
    return {};
}

ObjectHandle::ObjectHandle(const LoadedObject& object)
    : handle_(dlopen(object.path.empty() ? nullptr : object.path.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose) {
    link_map* map = nullptr;
    if (handle_ && (dlinfo(handle_.get(), RTLD_DI_LINKMAP, &map) != 0 || map->l_addr != object.bias)) {
        handle_.reset(); // The file has been loaded again, somewhere else.
    }
}

Address ObjectHandle::find(const char* name) const {
    return handle_ ? system_dlsym()(handle_.get(), name) : nullptr;
}

std::vector<Importer> importers(const std::function<bool(const LoadedObject&)>& wants_object,
                                const std::function<bool(const char*)>& wants_name) {
    std::vector<Importer> found;
    visit_objects([&](const LoadedObject& object) {
        if (auto imports = wants_object(object) ? imports_of(object, wants_name) : std::vector<Import>{};
            !imports.empty()) {
            found.push_back({object, std::move(imports)});
        }
        return false;
    });
    return found;
}

bool is_opencv_loaded() {
    const auto is_opencv = [](dl_phdr_info* object, std::size_t, void*) {
        const std::string_view path = object->dlpi_name;
        return has_any_start(path.substr(path.rfind('/') + 1), {"libopencv_core", "cv2."}) ? 1 : 0;
    };
    return dl_iterate_phdr(is_opencv, nullptr) != 0;
}

std::vector<Address*> variables_holding(const LoadedObject& object, const std::set<Address>& values) {
    std::vector<Address*> found;
    for (const Segment* segment = object.segments; segment != object.segments + object.segment_count && !values.empty();
         ++segment) {
        if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0) {
            continue;
        }
        const std::uintptr_t start = object.bias + segment->p_vaddr;
        auto* const end = reinterpret_cast<Address*>((start + segment->p_memsz) / sizeof(Address) * sizeof(Address));
        const std::less<> is_below;
        const Address least = *values.begin();
        const Address most = *values.rbegin();
        for (auto* word = reinterpret_cast<Address*>((start + sizeof(Address) - 1) / sizeof(Address) * sizeof(Address));
             word < end; ++word) {
            const Address value = __atomic_load_n(word, __ATOMIC_RELAXED);
            if (!is_below(value, least) && !is_below(most, value) && values.count(value) != 0) {
                found.push_back(word);
            }
        }
    }
    return found;
}

bool rebind(const LoadedObject& object, const Import& import, Address target) {
    const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const auto page_of = [&](std::uintptr_t address) { return address / page_size * page_size; };
    const std::uintptr_t page = page_of(reinterpret_cast<std::uintptr_t>(import.slot));
    // The dynamic linker has made these pages read-only, but for a last one that the segment does not fill.
    const Segment* const sealed = segment_of_type(object, PT_GNU_RELRO);
    const bool is_sealed = sealed != nullptr && page >= page_of(object.bias + sealed->p_vaddr) &&
                           page < page_of(object.bias + sealed->p_vaddr + sealed->p_memsz);
    const std::lock_guard guard{page_protection};
    if (is_sealed && mprotect(reinterpret_cast<Address>(page), page_size, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    __atomic_store_n(import.slot, target, __ATOMIC_RELEASE);
    if (is_sealed) {
        mprotect(reinterpret_cast<Address>(page), page_size, PROT_READ);
    }
    return true;
}

} // namespace clgauge::detail
