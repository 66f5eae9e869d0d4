// Knows the libraries that define OpenCL functions in this process, and which one a caller would reach without us.
// Nothing here holds a lock, since a library's constructor may call in while the dynamic linker holds its own.
#pragma once

#include "os/loaded_objects.hpp"

#include <clgauge/clgauge.h>

#include <atomic>

namespace clgauge::detail {

/// Holds what is known of one loaded object. It is never freed, and the copies of clgauge in a process share it.
class Library {
public:
    /// An object shows its role by how it looks up OpenCL functions, or by who looks into it. The first role stays.
    enum class Role : std::uint8_t {
        unknown,
        wrapper,    ///< It gets functions from a handle, so it has our stand-ins and belongs in front of the hooks.
        interposer, ///< It gets them with RTLD_NEXT, so it has the real ones and belongs behind the hooks.
        driver,     ///< A loader has looked into it.
    };

    static Library& of(const LoadedObject& object);
    /// Returns null if the address is in no object.
    static Library* holding(const void* address);

    /// A complete library defines all that timing needs. A loader and a vendor's library do, and so may a wrapper.
    bool is_complete() const { return is_complete_; }
    bool is_copy_of_clgauge() const { return is_copy_; }
    bool is_loader() { return loader_kind() != LoaderKind::none; }
    /// Returns whether its functions work on the objects that the other library has made.
    bool dispatches_for(Library& other);
    /// An idle loader has not yet started its drivers, and so has made no objects.
    bool is_idle_loader() { return platforms_ == Platforms::unseen && is_loader(); }
    /// Call once a loader has started its drivers.
    void examine_platforms();

    Role role() const { return role_; }
    void take_role(Role role);

    /// Notes that a hook calls this definition, which must therefore never be given that hook.
    void put_behind_hook(Address definition);
    bool is_behind_hook(Address definition) const;
    bool is_behind_any_hook() const { return behind_hooks_ != nullptr; }
    /// Returns whether it may use OpenCL, as opposed to being a part of what the hooks call.
    bool is_client() const { return !is_complete() && role() != Role::driver && !is_behind_any_hook(); }

    /// Returns its own definition, not that of a library which it depends on.
    Address find(const char* name) const;
    /// Keeps it loaded even after the program's own dlclose, and returns its handle.
    Address keep();

private:
    enum class LoaderKind : std::uint8_t { unexamined, none, icd_1, icd_2 };
    enum class Platforms : std::uint8_t { unseen, fit_for_any_loader, lack_dispatch_data };
    struct Definition {
        Address address;
        const Definition* next;
    };

    Library(const LoadedObject& object, std::uint64_t path_hash);
    LoaderKind loader_kind();
    std::optional<LoadedObject> object() const;

    // The members are plain data, since each copy of clgauge may have a C++ library of its own.
    std::uint64_t path_hash_;
    const void* segments_;
    bool is_complete_ = false;
    bool is_copy_ = false;
    std::atomic<LoaderKind> loader_kind_{LoaderKind::unexamined};
    std::atomic<Platforms> platforms_{Platforms::unseen};
    std::atomic<Role> role_{Role::unknown};
    std::atomic<Address> handle_{nullptr};
    std::atomic<const Definition*> behind_hooks_{nullptr};
    Library* next_ = nullptr;
};

struct LibraryCatalog {
    std::atomic<Library*> first{nullptr};
    std::atomic<Library*> timed{nullptr};
    std::atomic<std::uint64_t> revision{0}; ///< It grows whenever a call may have to go another way.
};

/// Returns the catalog of the last copy of clgauge, so that all copies agree.
LibraryCatalog& library_catalog();

/// A copy of clgauge offers this table to the copy in front of it and to the C header, by answering a dlsym for `name`.
struct StackedCopy {
    static constexpr const char* name = CLGAUGE_DETAIL_TABLE_NAME;

    clgauge_detail_table regions;
    LibraryCatalog& (*catalog)();
    Address (*next_definition)(const char* name);
    Address (*stand_in_for)(const char* name, Address definition);
    void (*note_untimed_commands)();
};

/// Returns null if this is the last copy.
const StackedCopy* next_copy();

/// Returns the library that the hooks call, which is the first complete one that the program has reached, or null.
Library* timed_library();
/// Makes this the timed library, if there is none yet and this one is complete and no wrapper.
void note_reached(Library& library);
/// Does what `timed_library` does, but settles for a library that is merely loaded.
Library* timed_or_loaded_library();

/// Notes that `from` passes calls on to `to`. Returns false if that is internal to a loader or a vendor's library.
bool note_forwarding(Library& from, Library& to);

/// Returns the first global definition behind the copies of clgauge.
Address next_definition(const char* name);
/// Returns what the object's import of this name would be bound to without clgauge.
Address definition_for(const LoadedObject& importer, const char* name);

/// Returns whether a call to the hook of this name does what a call to the definition would.
bool hook_reaches(const char* name, Address definition);

} // namespace clgauge::detail
