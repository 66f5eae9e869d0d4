// The real OpenCL entry points, each looked up when it is first called.
#pragma once

#include "opencl/api.hpp"
#include "opencl/functions.hpp"
#include "os/libraries.hpp"

#include <atomic>
#include <tuple>
#include <type_traits>

namespace clgauge::detail {

/// The loader, or the vendor's library where there is none.
struct OpenCLLibrary {
    Address handle = nullptr;
    Address base = nullptr;
};

/// The first such library that the process has loaded. Empty if there is none yet.
OpenCLLibrary loaded_opencl_library();

/// Loads libOpenCL if need be. Null if there is none, or it lacks the function.
Address find_entry_point(Function function);

template <Function Name, typename Pointer>
class EntryPoint;

template <Function Name, typename Result, typename... Arguments>
class EntryPoint<Name, Result (*)(Arguments...)> {
public:
    static constexpr Function name = Name;

    Result operator()(Arguments... arguments) const { return target_.load(std::memory_order_acquire)(arguments...); }
    bool exists() const { return find_entry_point(Name) != nullptr; }

private:
    using Pointer = Result (*)(Arguments...);

    static Result first_call(Arguments... arguments) {
        if (const auto found = reinterpret_cast<Pointer>(find_entry_point(Name))) {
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

    // Set at compile time, so it works from another file's static initialiser.
    static inline std::atomic<Pointer> target_{&first_call};
};

struct SymbolTable {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define CLGAUGE_ENTRY_POINT(name) EntryPoint<Function::name, decltype(&::name)> name;
    CLGAUGE_FUNCTIONS(CLGAUGE_ENTRY_POINT)
#undef CLGAUGE_ENTRY_POINT
};

/// Calls through it are not recorded.
inline constexpr SymbolTable real{};

} // namespace clgauge::detail
