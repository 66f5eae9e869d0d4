#include "opencl/hooks/lookup.hpp"

#include "opencl/hooks/anchors.hpp"
#include "opencl/recorder.hpp"
#include "opencl/symbol_table.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

[[gnu::used]] constexpr std::array every_hook_file{&anchors::events, &anchors::launches,  &anchors::maps,
                                                   &anchors::memory, &anchors::platforms, &anchors::programs,
                                                   &anchors::queues, &anchors::transfers};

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

} // namespace

Redirect redirect(Address library, const char* name, const void* caller) {
    const auto* const listed = std::find(function_names.begin(), function_names.end(), std::string_view{name});
    const auto function = static_cast<Function>(listed - function_names.begin());
    const Address hook = listed != function_names.end() ? hook_for(function) : nullptr;
    if (hook == nullptr || library == RTLD_NEXT) {
        return {};
    }
    const OpenCLLibrary opencl = loaded_opencl_library();
    if (opencl.base != nullptr && object_holding(caller) == opencl.base) {
        return {}; // the loader, looking into a driver
    }
    const Address found = system_dlsym()(library, name);
    if (found == hook) {
        // A search of the whole process found us. We must not seem to offer what the real library lacks.
        const bool exists = opencl.handle != nullptr && system_dlsym()(opencl.handle, name) != nullptr;
        return {true, exists ? hook : system_dlsym()(RTLD_NEXT, name)};
    }
    if (found == nullptr || opencl.base == nullptr) {
        return {};
    }
    if (object_holding(found) == opencl.base) {
        return {true, hook};
    }
    if (function == Function::clEnqueueNDRangeKernel && library != RTLD_DEFAULT) {
        Recorder::instance().note_blind_spot(ledger::blind_spot::second_library);
    }
    return {};
}

} // namespace clgauge::detail
