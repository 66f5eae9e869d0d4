// Learns from each call for platforms, devices or contexts which libraries the program uses.
#include "opencl/hooks/platform_call.hpp"

#include "opencl/hooks/imports.hpp"

namespace clgauge::detail {
namespace {

thread_local PlatformCall* innermost_platform_call = nullptr;

} // namespace

PlatformCall::PlatformCall(Function function, Address definition)
    : function_(function), definition_(definition), target_(definition),
      outer_(std::exchange(innermost_platform_call, this)) {
    const DlerrorGuard guard;
    library_ = Library::holding(definition);
    if (library_ != nullptr) {
        // This finds a wrapper that has another library call dlsym for it.
        if (outer_ != nullptr && outer_->function_ == function && outer_->library_ != nullptr &&
            outer_->library_ != library_) {
            note_forwarding(*outer_->library_, *library_);
        }
        note_reached(*library_);
    }
    if (const StackedCopy* const copy = next_copy()) {
        target_ = copy->stand_in_for(function_names[index_of(function)], definition);
    }
}

PlatformCall::~PlatformCall() {
    const DlerrorGuard guard;
    if (library_ != nullptr && library_ != timed_library() && library_->is_idle_loader() &&
        (outer_ == nullptr || outer_->library_ != library_) && function_ != Function::clGetExtensionFunctionAddress) {
        library_->examine_platforms();
    }
    innermost_platform_call = outer_;
    if (outer_ != nullptr) {
        outer_->inner_reached_timed_library_ |= has_reached_timed_library();
    } else {
        timed_or_loaded_library();
        rebind_imports();
    }
}

bool PlatformCall::has_reached_timed_library() const {
    const DlerrorGuard guard;
    return inner_reached_timed_library_ ||
           (timed_or_loaded_library() != nullptr && hook_reaches(function_names[index_of(function_)], definition_));
}

Address definition_meant_by(const void* caller, Function function) {
    const DlerrorGuard guard;
    const char* const name = function_names[index_of(function)];
    const std::optional<LoadedObject> object = object_holding(caller);
    Address definition = object ? definition_for(*object, name) : next_definition(name);
    // After a tail call the return address is that of the caller's caller. Once a library is timed, callers that mean
    // another have been rebound; before that, the best guess is the importer that was loaded last.
    if (definition == nullptr && timed_library() == nullptr && !(object && object->holds(hook_for(function)))) {
        const std::vector<Importer> all =
            importers([](const LoadedObject&) { return true; },
                      [&](const char* import) { return std::string_view{import} == name; });
        definition = all.empty() ? nullptr : definition_for(all.back().object, name);
    }
    return definition != nullptr ? definition : definition_behind_hook(function);
}

} // namespace clgauge::detail
