// Gives callers a stand-in for an OpenCL function, so that their calls are seen and still reach that function.
#pragma once

#include "opencl/symbol_table.hpp"

#include <optional>
#include <string_view>

namespace clgauge::detail {

/// Returns nothing unless clgauge defines a function of this name.
std::optional<Function> hooked_function(std::string_view name);
/// Returns null for a function that has no hook.
Address hook_for(Function function);

/// Returns the hook if that leads to the definition. Otherwise the result calls the definition, and tells the recorder
/// of commands that it cannot time.
Address stand_in_for(const char* name, Address definition);

/// Returns what the program gets for a function of an extension. Those of a library that is not timed are not wrapped.
Address stand_in_for_extension(const char* name, Address address, bool is_timed);

/// Tells every copy of clgauge that commands have gone to a second library.
void note_untimed_commands();

/// Hands out up to `Count` functions, each of which calls `Forward::call(definition, arguments...)`.
template <typename Pointer, typename Forward, std::size_t Count>
class Trampolines;

template <typename Result, typename... Arguments, typename Forward, std::size_t Count>
class Trampolines<Result (*)(Arguments...), Forward, Count> {
public:
    /// Returns null once the functions have run out.
    static Address to(Address definition) { return claim(definition, std::make_index_sequence<Count>{}); }

private:
    template <std::size_t Index>
    static Result call(Arguments... arguments) {
        return Forward::call(reinterpret_cast<Result (*)(Arguments...)>(definitions_[Index].load()), arguments...);
    }

    template <std::size_t... Index>
    static Address claim(Address definition, std::index_sequence<Index...> /*all*/) {
        const std::array<Address, Count> functions{reinterpret_cast<Address>(&call<Index>)...};
        for (std::size_t i = 0; i < Count; ++i) {
            if (Address taken = nullptr;
                definitions_[i].compare_exchange_strong(taken, definition) || taken == definition) {
                return functions[i];
            }
        }
        return nullptr;
    }

    static inline std::array<std::atomic<Address>, Count> definitions_{};
};

} // namespace clgauge::detail
