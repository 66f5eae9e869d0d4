// Scans the imports of newly loaded objects, and rebinds those that wrongly lead to the hooks, or past them.
//
// An RTLD_DEEPBIND library is timed from the program's first `dlsym` in it, so its constructors' commands are missed.
// The totals are partial if it was loaded before any other use of OpenCL, gets its functions from `dlsym`, has an
// OpenCL library of its own, or another tool intercepts the same calls. With RTLD_LAZY, the second and third may go
// unmarked.
#include "opencl/hooks/imports.hpp"

#include "opencl/hooks/lookup.hpp"
#include "opencl/hooks/stand_ins.hpp"
#include "opencl/library_catalog.hpp"
#include "os/spin_lock.hpp"
#include "os/strings.hpp"

#include <algorithm>
#include <cstring>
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

/// Returns where an import that our symbols have captured must lead, for it to reach the definition.
Address target_for(const LoadedObject& object, const char* name, Address definition) {
    const Function function = *hooked_function(name);
    Library* const library = Library::holding(definition);
    // While no library is timed, any complete one may yet become so.
    const Library* const timed = timed_library();
    if (library == nullptr || library == timed || (timed == nullptr && library->is_complete())) {
        return hook_for(function);
    }
    if (!depends_on_loader(function) && library->is_idle_loader()) {
        return hook_for(function); // Whether the hooks can take its objects shows once it has platforms.
    }
    // A driver's calls to itself are part of a command that a hook has seen already.
    const bool is_internal = library->role() == Library::Role::driver && object.holds(definition);
    const Address target = is_internal ? definition : stand_in_for(name, definition);
    if (target != hook_for(function) && definition == next_definition(name)) {
        library->keep(); // The dynamic linker would have made the importer depend on it.
    }
    return target;
}

/// Returns whether the object was opened by the running program, and is no part of what the hooks call.
bool is_opened_client(const LoadedObject& object) {
    return !object.was_loaded_at_start() && Library::of(object).is_client();
}

/// Another tool behind the hook may pass its calls to the very object that we would send to the hook, which would loop.
bool is_interposed(const char* name) {
    Library* const next = Library::holding(next_definition(name));
    return next != nullptr && next != timed_library() && !next->is_loader();
}

/// RTLD_DEEPBIND binds an object straight to the libraries that it depends on. Returns where such an import must lead.
Address target_for_direct(const LoadedObject& object, const char* name, Address bound, Address global) {
    const Library* const library = Library::holding(bound);
    if (library == nullptr || !library->is_complete() || library->role() == Library::Role::wrapper ||
        !is_opened_client(object)) {
        return bound;
    }
    const bool is_ours = global == hook_for(*hooked_function(name));
    if (const Library* const front = Library::holding(global);
        !is_ours && front != nullptr && front->is_copy_of_clgauge()) {
        return bound; // That copy takes it.
    }
    const bool may_take = is_ours && !is_interposed(name);
    // An object that was there before our first scan may have been at work already.
    if (starts_with(name, "clEnqueue") && (!may_take || !has_scanned)) {
        note_untimed_commands();
    }
    return may_take ? stand_in_for(name, bound) : bound;
}

void rebind_import(const LoadedObject& object, const Import& import) {
    const char* const name = import.name.c_str();
    const Address hook = hook_for(*hooked_function(name));
    const Address bound = __atomic_load_n(import.slot, __ATOMIC_RELAXED);
    const Address global = bound == hook ? hook : system_dlsym()(RTLD_DEFAULT, name);
    const bool is_unbound = import.may_be_lazy && object.holds(bound);
    Address target = bound;
    if (bound == hook || (is_unbound && global == hook)) {
        const Address definition = definition_for(object, name);
        target = target_for(object, name, definition);
        // Nothing tells whether a lazy slot will be bound deeply. It gets the hook now if that is right either way.
        if (is_unbound && target == hook &&
            (object.holds(definition) || !is_opened_client(object) || is_interposed(name) ||
             ObjectHandle{object}.find(name) != definition)) {
            return;
        }
    } else if (bound != global && !object.holds(bound)) {
        target = target_for_direct(object, name, bound, global);
    }
    if (target != bound && !rebind(object, import, target)) {
        note_untimed_commands();
    }
}

/// An object that is bound straight to the system's dlsym gets the real functions from it, and never our stand-ins.
void check_dlsym(const Importer& importer, const Import& import) {
    constexpr const char* launch = "clEnqueueNDRangeKernel";
    const LoadedObject& object = importer.object;
    const Address bound = __atomic_load_n(import.slot, __ATOMIC_RELAXED);
    if (bound != reinterpret_cast<Address>(system_dlsym()) || exported_dlsym() == system_dlsym() ||
        !is_opened_client(object)) {
        return;
    }
    const bool links_launch = Library::of(object).find(launch) == nullptr &&
                              std::any_of(importer.imports.begin(), importer.imports.end(),
                                          [](const Import& other) { return other.name == launch; });
    if (!links_launch && object.mentions(launch)) {
        note_untimed_commands();
    }
}

/// Does for a copy that was opened late what the dynamic linker does for one whose symbols come first.
void capture_import(const LoadedObject& object, const Import& import) {
    const Library& library = Library::of(object);
    const char* const name = import.name.c_str();
    Address target = nullptr;
    if (library.is_copy_of_clgauge()) {
        return;
    }
    if (import.name == "dlsym") {
        target = reinterpret_cast<Address>(own_dlsym());
    } else if (const Address definition = library.is_client() ? definition_for(object, name) : nullptr;
               definition != nullptr && !object.holds(definition)) {
        target = target_for(object, name, definition);
    }
    if (target != nullptr && target != __atomic_load_n(import.slot, __ATOMIC_RELAXED) &&
        !rebind(object, import, target)) {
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
    const auto is_hooked = [](const char* name) {
        return is_opencl_name(name) ? hooked_function(name).has_value() : std::strcmp(name, "dlsym") == 0;
    };
    for (const Importer& importer : importers(is_new, is_hooked)) {
        std::optional<ObjectHandle> handle;
        if (importer.object.was_loaded_at_start() || handle.emplace(importer.object)) {
            for (const Import& import : importer.imports) {
                was_opened_late()        ? capture_import(importer.object, import)
                : import.name == "dlsym" ? check_dlsym(importer, import)
                                         : rebind_import(importer.object, import);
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
