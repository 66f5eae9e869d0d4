// Scans the imports of newly loaded objects, and rebinds those that must not lead to the hooks.
#include "opencl/hooks/imports.hpp"

#include "opencl/hooks/lookup.hpp"
#include "opencl/hooks/stand_ins.hpp"
#include "opencl/library_catalog.hpp"
#include "os/spin_lock.hpp"

#include <dlfcn.h>
#include <mutex>

namespace clgauge::detail {
namespace {

struct ImportScan {
    LoadCounts counts;
    std::uint64_t revision = 0;
};

SpinLock scan_lock; ///< It is never held over a call to the dynamic linker.
ImportScan last_scan;
std::atomic<bool> has_scanned{false};

bool leads_to_hook(const LoadedObject& object, const Import& import, Address hook) {
    const Address bound = __atomic_load_n(import.slot, __ATOMIC_RELAXED);
    return bound == hook ||
           (import.may_be_lazy && object.holds(bound) && system_dlsym()(RTLD_DEFAULT, import.name.c_str()) == hook);
}

void rebind_import(const LoadedObject& object, const Import& import) {
    const char* const name = import.name.c_str();
    const Function function = *hooked_function(name);
    const Address definition =
        leads_to_hook(object, import, hook_for(function)) ? definition_for(object, name) : nullptr;
    Library* const library = Library::holding(definition);
    // While no library is timed, any complete one may yet become so.
    const Library* const timed = timed_library();
    if (library == nullptr || library == timed || (timed == nullptr && library->is_complete())) {
        return;
    }
    if (!depends_on_loader(function) && library->is_idle_loader()) {
        return; // Whether the hooks can take its objects shows once it has platforms.
    }
    // A driver's calls to itself are part of a command that a hook has seen already.
    const bool is_internal = library->role() == Library::Role::driver && object.holds(definition);
    const Address target = is_internal ? definition : stand_in_for(name, definition);
    if (target == hook_for(function)) {
        return;
    }
    if (definition == next_definition(name)) {
        library->keep(); // The dynamic linker would have made the importer depend on it.
    }
    if (!rebind(object, import, target)) {
        note_untimed_commands();
    }
}

} // namespace

void rebind_imports() {
    const ImportScan now{load_counts(), library_catalog().revision};
    const ImportScan before = [] {
        const std::lock_guard guard{scan_lock};
        return last_scan;
    }();
    const bool has_only_grown = now.counts.unloads == before.counts.unloads && now.revision == before.revision;
    if (has_only_grown && now.counts.loads == before.counts.loads) {
        return;
    }
    const std::size_t first = has_only_grown ? before.counts.present : 0;
    const auto is_new = [&](const LoadedObject& object) { return object.position >= first; };
    const auto is_hooked = [](const char* name) { return is_opencl_name(name) && hooked_function(name); };
    for (const auto& [object, imports] : importers(is_new, is_hooked)) {
        std::optional<ObjectHandle> handle;
        if (object.was_loaded_at_start() || handle.emplace(object)) {
            for (const Import& import : imports) {
                rebind_import(object, import);
            }
        }
    }
    const std::lock_guard guard{scan_lock};
    last_scan = now;
    has_scanned = true;
}

void rebind_imports_if_in_use() {
    if (has_scanned) {
        const DlerrorGuard guard;
        rebind_imports();
    }
}

} // namespace clgauge::detail
