// A borrowed callable: it is never copied, so a body may be mutable or move-only.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#ifdef __OPTIMIZE__
#define CLGAUGE_DETAIL_OPTIMISED true
#else
#define CLGAUGE_DETAIL_OPTIMISED false
#endif

namespace clgauge::detail {

/// The loop is compiled in the caller's file, so that a batch pays for no indirect call.
class FunctionRef {
public:
    template <typename F, std::enable_if_t<std::is_invocable_v<F&> && !std::is_function_v<std::remove_reference_t<F>> &&
                                               !std::is_same_v<std::decay_t<F>, FunctionRef>,
                                           int> = 0>
    FunctionRef(F&& callable) // NOLINT(bugprone-forwarding-reference-overload): excluded above
        : object_(std::addressof(callable)), loop_([](const FunctionRef& self, std::uint64_t calls) {
              using Callable = std::remove_reference_t<F>;
              loop(const_cast<Callable*>(static_cast<const Callable*>(self.object_)), calls);
          }),
          is_optimised_(CLGAUGE_DETAIL_OPTIMISED) {}

    template <typename Result>
    FunctionRef(Result (&function)())
        : function_(reinterpret_cast<void (*)()>(&function)), loop_([](const FunctionRef& self, std::uint64_t calls) {
              loop(reinterpret_cast<Result (*)()>(self.function_), calls);
          }),
          is_optimised_(CLGAUGE_DETAIL_OPTIMISED) {}

    void operator()(std::uint64_t calls = 1) const { loop_(*this, calls); }

    /// Returns the same loop with an empty body, to measure what the loop itself costs.
    FunctionRef emptied() const {
        FunctionRef empty = *this;
        empty.object_ = nullptr;
        empty.function_ = nullptr;
        return empty;
    }

    bool is_optimised() const { return is_optimised_; }

private:
    // The barrier keeps the compiler from folding calls into one.
    template <typename Callable>
    static void loop(Callable* callable, std::uint64_t calls) {
        if (callable != nullptr) {
            for (; calls > 0; --calls) {
                static_cast<void>((*callable)());
                asm volatile("" ::: "memory");
            }
        }
        for (const auto nothing = [] {}; calls > 0; --calls) {
            nothing();
            asm volatile("" ::: "memory");
        }
    }

    const void* object_ = nullptr;
    void (*function_)() = nullptr;
    void (*loop_)(const FunctionRef&, std::uint64_t);
    bool is_optimised_;
};

} // namespace clgauge::detail
