// A borrowed callable: it is never copied, so a body may be mutable or move-only.
#pragma once

#include <memory>
#include <type_traits>

namespace clgauge::detail {

class FunctionRef {
public:
    template <typename F, std::enable_if_t<std::is_invocable_v<F&> && !std::is_function_v<std::remove_reference_t<F>> &&
                                               !std::is_same_v<std::decay_t<F>, FunctionRef>,
                                           int> = 0>
    FunctionRef(F&& callable) // NOLINT(bugprone-forwarding-reference-overload): excluded above
        : object_(std::addressof(callable)), call_([](const FunctionRef& self) {
              using Callable = std::remove_reference_t<F>;
              static_cast<void>((*const_cast<Callable*>(static_cast<const Callable*>(self.object_)))());
          }) {}

    template <typename Result>
    FunctionRef(Result (&function)())
        : function_(reinterpret_cast<void (*)()>(&function)),
          call_([](const FunctionRef& self) { static_cast<void>(reinterpret_cast<Result (*)()>(self.function_)()); }) {}

    void operator()() const { call_(*this); }

private:
    const void* object_ = nullptr;
    void (*function_)() = nullptr;
    void (*call_)(const FunctionRef&);
};

} // namespace clgauge::detail
