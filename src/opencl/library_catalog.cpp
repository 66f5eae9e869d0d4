// Works out the role of each library that defines OpenCL functions, and chooses the one that is timed.
#include "opencl/library_catalog.hpp"

#include "opencl/info.hpp"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <memory>

namespace clgauge::detail {
namespace {

// They are all in OpenCL 1.0, and no copy of clgauge defines the first.
constexpr std::array needed_for_timing{"clGetDeviceInfo", "clGetPlatformInfo",      "clGetCommandQueueInfo",
                                       "clGetKernelInfo", "clGetEventInfo",         "clRetainEvent",
                                       "clReleaseEvent",  "clGetEventProfilingInfo"};

LibraryCatalog own_catalog;
std::atomic<const StackedCopy*> following_copy{nullptr};
std::atomic<bool> has_sought_copy{false};

Address own_definition(const LoadedObject& object, const ObjectHandle& handle, const char* name) {
    const Address found = handle.find(name);
    return object.holds(found) ? found : nullptr;
}

/// If a driver's table begins with this tag, a loader of cl_khr_icd 2.0 dispatches through the second word of each
/// object. An older loader leaves that word null.
bool lacks_dispatch_data(cl_platform_id platform) {
    constexpr std::uintptr_t icd_2_tag = 0x4F50454E434C3331;
    const auto* const words = reinterpret_cast<const std::uintptr_t* const*>(platform);
    return words[0][0] == icd_2_tag && words[1] == nullptr;
}

bool can_be_timed(const Library* library) {
    return library != nullptr && library->is_complete() && library->role() != Library::Role::wrapper;
}

} // namespace

Library::Library(const LoadedObject& object, std::uint64_t path_hash)
    : path_hash_(path_hash), segments_(object.segments) {
    const ObjectHandle handle{object};
    const auto defines = [&](const char* name) { return own_definition(object, handle, name) != nullptr; };
    is_complete_ = std::all_of(needed_for_timing.begin(), needed_for_timing.end(), defines);
    is_copy_ = !is_complete_ && defines("dlsym") && defines("clFlush");
}

Library& Library::of(const LoadedObject& object) {
    const std::uint64_t path_hash = std::hash<std::string>{}(object.path);
    std::atomic<Library*>& first = library_catalog().first;
    std::unique_ptr<Library> added;
    for (Library* head = first;;) {
        for (Library* known = head; known != nullptr; known = known->next_) {
            if (known->segments_ == object.segments && known->path_hash_ == path_hash) {
                return *known;
            }
        }
        if (added == nullptr) {
            added.reset(new Library{object, path_hash});
        }
        added->next_ = head;
        if (first.compare_exchange_strong(head, added.get())) {
            return *added.release();
        }
    }
}

Library* Library::holding(const void* address) {
    const std::optional<LoadedObject> holder = object_holding(address);
    return holder ? &of(*holder) : nullptr;
}

std::optional<LoadedObject> Library::object() const {
    for (LoadedObject& loaded : loaded_objects()) {
        if (loaded.segments == segments_) {
            return std::move(loaded);
        }
    }
    return std::nullopt;
}

// Loaders export nothing that a vendor's library lacks, so they are known by the names that they must ask for.
Library::LoaderKind Library::loader_kind() {
    if (loader_kind_ == LoaderKind::unexamined) {
        const std::optional<LoadedObject> loaded = is_complete_ ? object() : std::nullopt;
        const bool loads = loaded && loaded->mentions("OCL_ICD_VENDORS") && loaded->mentions("clIcdGetPlatformIDsKHR");
        loader_kind_ = !loads                                                ? LoaderKind::none
                       : loaded->mentions("clIcdSetPlatformDispatchDataKHR") ? LoaderKind::icd_2
                                                                             : LoaderKind::icd_1;
    }
    return loader_kind_;
}

bool Library::dispatches_for(Library& other) {
    return other.is_loader() && is_loader() &&
           (loader_kind() <= other.loader_kind() || other.platforms_ == Platforms::fit_for_any_loader);
}

void Library::examine_platforms() {
    const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clGetPlatformIDs"));
    const auto platforms = list != nullptr ? handle_list<cl_platform_id>(list) : std::vector<cl_platform_id>{};
    platforms_ = std::any_of(platforms.begin(), platforms.end(), lacks_dispatch_data) ? Platforms::lack_dispatch_data
                                                                                      : Platforms::fit_for_any_loader;
    ++library_catalog().revision;
}

void Library::take_role(Role role) {
    if (Role before = Role::unknown; role_.compare_exchange_strong(before, role) && role == Role::wrapper) {
        ++library_catalog().revision;
    }
}

void Library::put_behind_hook(Address definition) {
    keep();
    if (!is_behind_hook(definition)) {
        auto* const added = new Definition{definition, behind_hooks_};
        while (!behind_hooks_.compare_exchange_weak(added->next, added)) {
        }
    }
}

bool Library::is_behind_hook(Address definition) const {
    const Definition* known = behind_hooks_;
    while (known != nullptr && known->address != definition) {
        known = known->next;
    }
    return known != nullptr;
}

Address Library::find(const char* name) const {
    const std::optional<LoadedObject> loaded = object();
    return loaded ? own_definition(*loaded, ObjectHandle{*loaded}, name) : nullptr;
}

Address Library::keep() {
    if (const std::optional<LoadedObject> loaded = handle_ == nullptr ? object() : std::nullopt) {
        handle_ = ObjectHandle{*loaded}.release();
    }
    return handle_;
}

const StackedCopy* next_copy() {
    if (!has_sought_copy) {
        following_copy = static_cast<const StackedCopy*>(next_dlsym()(RTLD_DEFAULT, StackedCopy::name));
        has_sought_copy = true;
    }
    return following_copy;
}

LibraryCatalog& library_catalog() {
    return next_copy() != nullptr ? next_copy()->catalog() : own_catalog;
}

Library* timed_library() {
    return library_catalog().timed;
}

void note_reached(Library& library) {
    if (timed_library() != nullptr || !can_be_timed(&library)) {
        return;
    }
    // A program that has the hooks linked in calls them directly, so they must lead to the library that it links.
    const bool is_linked_in = object_holding(&own_catalog)->position == 0;
    Library* const linked = is_linked_in ? Library::holding(next_definition("clGetPlatformIDs")) : nullptr;
    Library* const chosen = linked != nullptr && can_be_timed(linked) ? linked : &library;
    if (Library* none = nullptr; library_catalog().timed.compare_exchange_strong(none, chosen)) {
        chosen->keep();
        ++library_catalog().revision;
    }
}

Library* timed_or_loaded_library() {
    if (timed_library() == nullptr) {
        for (const LoadedObject& object : loaded_objects()) {
            if (object.position != 0 && timed_library() == nullptr) { // The program's own functions precede the hooks.
                note_reached(Library::of(object));
            }
        }
    }
    return timed_library();
}

bool note_forwarding(Library& from, Library& to) {
    if (from.role() != Library::Role::wrapper && from.is_complete() && (!to.is_complete() || from.is_loader())) {
        return false;
    }
    from.take_role(Library::Role::wrapper);
    // A wrapper that defines every function passes for the real library until it shows itself.
    if (Library* mistaken = &from; from.role() == Library::Role::wrapper && to.is_complete() &&
                                   library_catalog().timed.compare_exchange_strong(mistaken, &to)) {
        to.keep();
        ++library_catalog().revision;
    }
    return true;
}

Address next_definition(const char* name) {
    const Address next = next_symbol(name);
    const bool is_in_next_copy = next_copy() != nullptr && Library::holding(next) == Library::holding(next_copy());
    return is_in_next_copy ? next_copy()->next_definition(name) : next;
}

Address definition_for(const LoadedObject& importer, const char* name) {
    const Address global = next_definition(name);
    const std::optional<LoadedObject> holder = object_holding(global);
    // A library that was made global later on was not there when the importer was bound.
    if (importer.was_loaded_at_start() || (holder && holder->position <= importer.position)) {
        return global;
    }
    const ObjectHandle handle{importer};
    Address local = handle.find(name);
    if (const Library* const library = Library::holding(local); library != nullptr && library->is_copy_of_clgauge()) {
        const Library* const behind = Library::holding(handle.find(needed_for_timing.front()));
        local = behind != nullptr ? behind->find(name) : nullptr;
    }
    return local != nullptr && !(holder && holder->was_loaded_at_start()) ? local : global;
}

bool hook_reaches(const char* name, Address definition) {
    Library* const library = Library::holding(definition);
    Library* const timed = timed_library();
    if (library == nullptr || timed == nullptr) {
        return false;
    }
    if (library == timed || library->is_behind_hook(definition)) {
        return true;
    }
    if (library->role() == Library::Role::wrapper || timed->find(name) == nullptr) {
        return false;
    }
    const bool may_interpose = !library->is_complete() || library->role() == Library::Role::interposer;
    return may_interpose ? definition == next_definition(name) : timed->dispatches_for(*library);
}

} // namespace clgauge::detail
