// Finds the definition that each hook passes its calls on to.
// It goes by symbol and never by version, and another tool that uses RTLD_NEXT is called on the way.
// Two copies of clgauge in one process stack. Each has its own ledger, so neither counts a command twice.
#include "opencl/symbol_table.hpp"

#include "opencl/library_catalog.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

Library* timed_or_opened_library() {
    for (const char* const name : {"libOpenCL.so.1", "libOpenCL.so"}) {
        if (const Address handle = timed_or_loaded_library() == nullptr ? dlopen(name, RTLD_LAZY) : nullptr) {
            timed_or_loaded_library();
            dlclose(handle);
        }
    }
    return timed_library();
}

/// Returns false for a wrapper, which would call the hook again.
bool goes_behind_hook(Address definition) {
    Library* const library = Library::holding(definition);
    if (library == nullptr || library->role() == Library::Role::wrapper) {
        return library != nullptr && library->is_behind_hook(definition);
    }
    library->put_behind_hook(definition);
    return library->role() != Library::Role::wrapper; // Another thread may have looked the function up meanwhile.
}

Address way_to_definition(Function function) {
    const DlerrorGuard guard;
    const char* const name = function_names[index_of(function)];
    const Address definition = definition_behind_hook(function);
    const StackedCopy* const copy = definition != nullptr ? next_copy() : nullptr;
    if (copy == nullptr) {
        return definition;
    }
    if (depends_on_loader(function)) {
        return copy->stand_in_for(name, definition);
    }
    const Address next = next_symbol(name);
    return Library::holding(next) == Library::holding(copy) ? next : definition;
}

} // namespace

Address definition_behind_hook(Function function) {
    const char* const name = function_names[index_of(function)];
    const Address next = next_definition(name);
    // Before any library is known, a wrapper gets to choose it, as it would for the program.
    if (function == Function::clGetPlatformIDs && timed_library() == nullptr && goes_behind_hook(next)) {
        return next;
    }
    const Library* const timed = timed_or_opened_library();
    const Address own = timed != nullptr ? timed->find(name) : nullptr;
    if (own == nullptr) {
        return nullptr;
    }
    // The next definition may be that of another tool, which expects to see the call.
    const Library* const holder = Library::holding(next);
    const bool interposes =
        holder != nullptr && (!holder->is_complete() || holder->role() == Library::Role::interposer);
    if (interposes && goes_behind_hook(next)) {
        return next;
    }
    // The timed library may just have shown itself to be a wrapper, and have been replaced.
    return goes_behind_hook(own) || timed == timed_library() ? own : definition_behind_hook(function);
}

Address loaded_opencl_library() {
    const DlerrorGuard guard;
    Library* const library = timed_or_loaded_library();
    return library != nullptr ? library->keep() : nullptr;
}

Address find_entry_point(Function function) {
    const Address found = way_to_definition(function);
    return found != nullptr && divert_entry_point != nullptr ? divert_entry_point(function, found) : found;
}

} // namespace clgauge::detail
