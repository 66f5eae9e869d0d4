// Holds the real OpenCL entry points, each of which is looked up when it is first called.
#pragma once

#include "opencl/api.hpp"
#include "os/libraries.hpp"
#include "os/thread_sanitizer.hpp"
#include "record/functions.hpp"

#include <atomic>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace clgauge::detail {

#define CLGAUGE_LISTED(name) Function::name,
inline constexpr std::array entry_points{CLGAUGE_FUNCTIONS(CLGAUGE_LISTED)};
inline constexpr std::size_t hook_count = std::array{CLGAUGE_HOOKED_FUNCTIONS(CLGAUGE_LISTED)}.size();
#undef CLGAUGE_LISTED

/// Returns nothing unless the symbol table has an entry point of this name.
constexpr std::optional<Function> listed_function(std::string_view name) {
    for (const Function function : entry_points) {
        if (name == function_names[index_of(function)]) {
            return function;
        }
    }
    return std::nullopt;
}

constexpr bool has_hook(Function function) {
    return index_of(function) < hook_count;
}

/// A loader answers these from its own list of platforms. It passes every other call to the driver of its first object.
constexpr bool depends_on_loader(Function function) {
    return function == Function::clGetPlatformIDs || function == Function::clGetDeviceIDs ||
           function == Function::clCreateContext || function == Function::clCreateContextFromType ||
           function == Function::clGetExtensionFunctionAddress ||
           function == Function::clGetExtensionFunctionAddressForPlatform;
}

/// Returns a handle of the loader or vendor's library that the hooks call, or null if the process has loaded none.
Address loaded_opencl_library();

/// Loads libOpenCL if need be. Returns null if there is none, or if it lacks the function.
Address definition_behind_hook(Function function);
/// Returns that definition, or the way to it through the next copy of clgauge.
Address find_entry_point(Function function);
/// If it is set, it is given each entry point that is found, and returns what the hooks are to call instead.
inline Address (*divert_entry_point)(Function function, Address found) = nullptr;

template <Function Name, typename Pointer>
class EntryPoint;

template <Function Name, typename Result, typename... Arguments>
class EntryPoint<Name, Result (*)(Arguments...)> {
public:
    using Pointer = Result (*)(Arguments...);
    static constexpr Function name = Name;

    Result operator()(Arguments... arguments) const { return target_.load(std::memory_order_acquire)(arguments...); }

private:
    static Result unseen_call(Arguments... arguments) {
        const UnseenBySanitizer unseen;
        return unseen_target_.load()(arguments...);
    }

    static Result first_call(Arguments... arguments) {
        if (auto found = reinterpret_cast<Pointer>(find_entry_point(Name))) {
            if constexpr (!has_hook(Name)) { // Such a call is never the program's.
                if (thread_sanitizer != nullptr) {
                    unseen_target_ = std::exchange(found, &unseen_call);
                }
            }
            target_.store(found, std::memory_order_release);
            return found(arguments...);
        }
        const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple{arguments...});
        if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
            if (last != nullptr) {
                *last = CL_INVALID_OPERATION;
            }
        }
        if constexpr (std::is_same_v<Result, cl_int>) {
            return CL_INVALID_OPERATION;
        } else {
            return Result();
        }
    }

    // It is initialised at compile time, so that it works from another file's static initialiser.
    static inline std::atomic<Pointer> target_{&first_call};
    static inline std::atomic<Pointer> unseen_target_{nullptr};
};

struct SymbolTable {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define CLGAUGE_ENTRY_POINT(name) EntryPoint<Function::name, decltype(&::name)> name;
    CLGAUGE_FUNCTIONS(CLGAUGE_ENTRY_POINT)
#undef CLGAUGE_ENTRY_POINT
};

/// Calls through this table go to the driver, and are not recorded.
inline constexpr SymbolTable real_cl{};

} // namespace clgauge::detail
