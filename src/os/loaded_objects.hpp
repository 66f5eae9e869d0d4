// Describes the program and its libraries as they lie in memory: what they hold, define and import.
#pragma once

#include "os/libraries.hpp"

#include <cstdint>
#include <functional>
#include <link.h>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::detail {

struct LoadedObject {
    std::string path;         ///< It is empty for the program.
    std::size_t position = 0; ///< Objects are numbered in the order of loading.
    std::uintptr_t bias = 0;
    const ElfW(Phdr) * segments = nullptr;
    std::size_t segment_count = 0;

    bool holds(const void* address) const;
    /// Returns whether the text occurs in the object's read-only segments.
    bool mentions(std::string_view text) const;
    bool was_loaded_at_start() const;
    /// Returns the addresses at which its first segment starts and its last one ends.
    std::pair<std::uintptr_t, std::uintptr_t> extent() const;
    /// It is empty if the linker wrote none.
    std::string build_id() const;
};

std::vector<LoadedObject> loaded_objects();
std::optional<LoadedObject> object_holding(const void* address);

/// Counts how many objects the process has ever loaded and unloaded, and how many it has now.
struct LoadCounts {
    std::uint64_t loads = 0;
    std::uint64_t unloads = 0;
    std::size_t present = 0; ///< Unlike the others, this leaves out what dlmopen has loaded into other namespaces.
};
LoadCounts load_counts();
/// It is quicker than `load_counts`, which visits every object.
std::uint64_t unload_count();

/// Returns the full path of the file that is mapped there. It ends in " (deleted)" if the file has been replaced.
std::string file_mapped_at(const void* address);

/// Keeps an object loaded. If another thread is still loading it, this waits until that is done.
class ObjectHandle {
public:
    explicit ObjectHandle(const LoadedObject& object);

    /// It is false if the object has gone.
    explicit operator bool() const { return handle_ != nullptr; }
    /// Searches the object and the libraries that it depends on.
    Address find(const char* name) const;
    /// Leaves the object loaded for good, and returns its handle.
    Address release() { return handle_.release(); }

private:
    std::unique_ptr<void, int (*)(void*)> handle_;
};

/// An import is a slot in which the dynamic linker puts the address of a function.
struct Import {
    std::string name;
    Address* slot = nullptr;
    bool may_be_lazy = false; ///< Until the first call, such a slot points into its own object.
};

struct Importer {
    LoadedObject object;
    std::vector<Import> imports;
};

/// Returns the objects that import any wanted function. An object that is not wanted is not read.
std::vector<Importer> importers(const std::function<bool(const LoadedObject&)>& wants_object,
                                const std::function<bool(const char*)>& wants_name);

bool is_opencv_loaded();

/// Returns the places in the object's writable data that hold one of these addresses.
std::vector<Address*> variables_holding(const LoadedObject& object, const std::set<Address>& values);

/// Sends the object's calls through this import to `target`. It fails if the slot cannot be made writable.
bool rebind(const LoadedObject& object, const Import& import, Address target);

} // namespace clgauge::detail
