// Decides what our dlsym answers for an OpenCL name, and learns the roles of libraries from who asks.
#include "opencl/hooks/lookup.hpp"

#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/imports.hpp"
#include "opencl/hooks/stand_ins.hpp"
#include "opencl/library_catalog.hpp"
#include "opencl/pushed_regions.hpp"
#include "os/strings.hpp"
#include "record/region_tap.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

[[gnu::used]] constexpr std::array every_hook_file{&anchors::events, &anchors::launches,  &anchors::maps,
                                                   &anchors::memory, &anchors::platforms, &anchors::programs,
                                                   &anchors::queues, &anchors::transfers};

StackedCopy this_copy{
    {announce_regions, push_region, pop_region}, library_catalog, next_definition, stand_in_for, note_untimed_commands};

/// The system answers a search with RTLD_NEXT, so a caller that lies behind the hooks gets the real function.
void note_search_for_next(const LoadedObject& caller, const char* name) {
    if (!hooked_function(name) || caller.position <= object_holding(&this_copy)->position) {
        return;
    }
    Library& library = Library::of(caller);
    library.take_role(Library::Role::interposer);
    if (library.role() == Library::Role::wrapper && starts_with(name, "clEnqueue")) {
        note_untimed_commands();
    }
}

/// A search of the whole process finds us. We must not seem to offer what the real library lacks.
Address found_in_process(const std::optional<LoadedObject>& caller, const char* name) {
    Address definition = caller ? definition_for(*caller, name) : next_definition(name);
    if (const Library* const timed =
            definition == nullptr && hooked_function(name) ? timed_or_loaded_library() : nullptr) {
        definition = timed->find(name);
    }
    if (Library* const library = Library::holding(definition)) {
        note_reached(*library);
        timed_or_loaded_library();
    }
    return stand_in_for(name, definition);
}

/// Returns whether the caller's own function of this name is one that the hook calls.
bool is_called_by_hook(const Library& caller, const char* name) {
    const bool interposes = caller.role() == Library::Role::interposer;
    const Address own = interposes || caller.is_behind_any_hook() ? caller.find(name) : nullptr;
    return own != nullptr && (caller.is_behind_hook(own) || (interposes && own == next_definition(name)));
}

Address found_in_library(Library* caller, const char* name, Address definition) {
    Library* const library = Library::holding(definition);
    if (library == nullptr || library->is_copy_of_clgauge()) {
        return definition;
    }
    if (caller != nullptr && caller != library) {
        // A loader that we do not know still begins by asking a driver for this function.
        const bool seeks_driver =
            caller == timed_library() && std::string_view{name} == "clGetExtensionFunctionAddress";
        if (seeks_driver || caller->is_loader()) {
            library->take_role(Library::Role::driver);
            return definition;
        }
        if (hooked_function(name) ? !note_forwarding(*caller, *library) : caller == timed_library()) {
            return definition;
        }
    }
    note_reached(*library);
    return caller != nullptr && is_called_by_hook(*caller, name) ? definition : stand_in_for(name, definition);
}

/// Returns null to leave the answer to the system.
Address answer_for(Address handle, const char* name, const std::optional<LoadedObject>& caller) {
    if (handle == RTLD_NEXT) {
        if (caller) {
            note_search_for_next(*caller, name);
        }
        return nullptr;
    }
    const Address found = system_dlsym()(handle, name);
    const std::optional<Function> function = hooked_function(name);
    if (function ? found == hook_for(*function)
                 : handle == RTLD_DEFAULT && (found == nullptr || found == next_symbol(name))) {
        return found_in_process(caller, name);
    }
    if (function && found == system_dlsym()(RTLD_DEFAULT, name) && next_symbol(name) != found) {
        return found; // It stands in front of the hooks.
    }
    return found_in_library(caller ? &Library::of(*caller) : nullptr, name, found);
}

} // namespace

Redirect redirect(Address library, const char* name, const void* caller) {
    if (std::string_view{name} == StackedCopy::name) {
        return {true, &this_copy};
    }
    const std::optional<Function> function = listed_function(name);
    if (function && !has_hook(*function)) {
        return {};
    }
    if (const Address answer = answer_for(library, name, object_holding(caller))) {
        const DlerrorGuard guard;
        if (timed_library() != nullptr) {
            rebind_imports();
        }
        return {true, answer};
    }
    if (function && library != RTLD_NEXT && system_dlsym()(library, name) == hook_for(*function)) {
        return {true, system_dlsym()(RTLD_NEXT, "clFunctionThatNoLibraryDefines")}; // This sets dlerror.
    }
    return {};
}

} // namespace clgauge::detail
