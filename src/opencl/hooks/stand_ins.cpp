// Chooses between a hook, a trampoline and the definition itself for each function that a caller looks up.
#include "opencl/hooks/stand_ins.hpp"

#include "opencl/hooks/extensions.hpp"
#include "opencl/hooks/platform_call.hpp"
#include "opencl/library_catalog.hpp"

namespace clgauge::detail {
namespace {

constexpr bool enqueues(std::string_view name) {
    return name.substr(0, std::string_view{"clEnqueue"}.size()) == "clEnqueue";
}

/// Notes an untimed command, unless the definition is a wrapper's, whose commands then come through the hooks.
void note_unless_wrapper(Address definition) {
    thread_local Address last_wrapped = nullptr;
    if (definition == last_wrapped || Recorder::instance().has_blind_spot(ledger::blind_spot::second_library)) {
        return;
    }
    const DlerrorGuard guard;
    const Library* const library = Library::holding(definition);
    if (library != nullptr && library->role() == Library::Role::wrapper && !library->is_behind_hook(definition)) {
        last_wrapped = definition;
    } else {
        note_untimed_commands();
    }
}

template <Function Name>
struct WatchedEnqueue {
    template <typename Pointer, typename... Arguments>
    static auto call(Pointer definition, Arguments... arguments) {
        const auto result = definition(arguments...);
        note_unless_wrapper(reinterpret_cast<Address>(definition));
        return result;
    }
};

/// Returns the definition itself where nothing can be missed, and null if the trampolines have run out.
template <Function Name, typename Pointer>
Address trampoline_to(Address definition) {
    if constexpr (depends_on_loader(Name)) {
        return Trampolines<Pointer, PlatformFunction<Name>, 8>::to(definition);
    } else if constexpr (enqueues(function_names[index_of(Name)])) {
        return Trampolines<Pointer, WatchedEnqueue<Name>, 4>::to(definition);
    } else {
        return definition;
    }
}

Address trampoline_to(Function function, Address definition) {
    static constexpr std::array makers{
#define CLGAUGE_MAKER(name) &trampoline_to<Function::name, decltype(&::name)>,
        CLGAUGE_HOOKED_FUNCTIONS(CLGAUGE_MAKER)
#undef CLGAUGE_MAKER
    };
    return makers[index_of(function)](definition);
}

} // namespace

Address hook_for(Function function) {
    switch (function) {
#define CLGAUGE_HOOK(name) \
    case Function::name: \
        return reinterpret_cast<Address>(&::name);
        CLGAUGE_HOOKED_FUNCTIONS(CLGAUGE_HOOK)
#undef CLGAUGE_HOOK
    default:
        return nullptr;
    }
}

std::optional<Function> hooked_function(std::string_view name) {
    const std::optional<Function> function = listed_function(name);
    return function && has_hook(*function) ? function : std::nullopt;
}

Address stand_in_for(const char* name, Address definition) {
    Library* const library = Library::holding(definition);
    const std::optional<Function> function = listed_function(name);
    if (library == nullptr || (function && !has_hook(*function))) {
        return definition;
    }
    const bool is_wrapper = library->role() == Library::Role::wrapper;
    if (!function) {
        if (is_wrapper) {
            return definition;
        }
        Library* const timed = timed_library();
        const bool is_second = library->is_complete() && library->role() != Library::Role::driver && timed != nullptr &&
                               library != timed && !timed->dispatches_for(*library);
        const StackedCopy* const copy = next_copy();
        return stand_in_for_extension(name, copy != nullptr ? copy->stand_in_for(name, definition) : definition,
                                      !is_second);
    }
    if (!depends_on_loader(*function)) {
        if (hook_reaches(name, definition)) {
            return hook_for(*function);
        }
        if (is_wrapper) {
            return definition;
        }
    }
    const Address trampoline = trampoline_to(*function, definition);
    if (trampoline == nullptr) {
        note_untimed_commands();
    }
    return trampoline != nullptr ? trampoline : definition;
}

Address stand_in_for_extension(const char* name, Address address, bool is_timed) {
    if (is_timed) {
        return redirect_extension(name, address);
    }
    if (address != nullptr && enqueues(name)) {
        note_untimed_commands();
    }
    return address;
}

void note_untimed_commands() {
    Recorder::instance().note_blind_spot(ledger::blind_spot::second_library);
    if (const StackedCopy* const copy = next_copy()) {
        copy->note_untimed_commands();
    }
}

} // namespace clgauge::detail
