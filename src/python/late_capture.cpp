#include "python/late_capture.hpp"

#include "opencl/hooks/imports.hpp"
#include "opencl/hooks/stand_ins.hpp"
#include "opencl/library_catalog.hpp"
#include "opencl/symbol_table.hpp"

#include <cstring>

namespace clgauge::detail {
namespace {

std::map<Address, Address> stand_ins_for_loaded_libraries() {
    std::map<Address, Address> stand_ins;
    for (const LoadedObject& object : loaded_objects()) {
        Library& library = Library::of(object);
        if (!library.is_complete() || timed_or_loaded_library() == nullptr) {
            continue;
        }
        for (const Function function : entry_points) {
            const char* const name = function_names[index_of(function)];
            const Address definition = has_hook(function) ? library.find(name) : nullptr;
            // Whether the hooks can take an idle loader's objects shows only once it has platforms.
            const bool is_undecided = !depends_on_loader(function) && library.is_idle_loader();
            if (definition != nullptr) {
                stand_ins[definition] = is_undecided ? hook_for(function) : stand_in_for(name, definition);
            }
            // Under `clgauge run`, a look-up has given the hook of the preloaded copy.
            if (const StackedCopy* const copy = next_copy(); copy != nullptr && definition != nullptr) {
                stand_ins[copy->stand_in_for(name, definition)] = stand_ins[definition];
            }
        }
    }
    return stand_ins;
}

} // namespace

std::map<Address, Address> capture_process() {
    const DlerrorGuard guard;
    note_opened_late();
    rebind_imports();
    const std::map<Address, Address> stand_ins = stand_ins_for_loaded_libraries();
    std::set<Address> looked_up;
    for (const auto& [address, stand_in] : stand_ins) {
        looked_up.insert(address);
    }
    const auto looks_up = [](const char* name) { return std::strcmp(name, "dlsym") == 0; };
    for (const Importer& importer : importers([&](const LoadedObject&) { return !looked_up.empty(); }, looks_up)) {
        const Library& library = Library::of(importer.object);
        if (const ObjectHandle handle{importer.object};
            handle && library.is_client() && !library.is_copy_of_clgauge()) {
            for (Address* const variable : variables_holding(importer.object, looked_up)) {
                if (const auto found = stand_ins.find(*variable);
                    found != stand_ins.end() && !rebind(importer.object, {{}, variable}, found->second)) {
                    note_untimed_commands();
                }
            }
        }
    }
    return stand_ins;
}

} // namespace clgauge::detail
