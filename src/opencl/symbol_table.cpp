#include "opencl/symbol_table.hpp"

#include "os/this_process.hpp"

#include <dlfcn.h>

namespace clgauge::detail {
namespace {

// Every OpenCL library has it, and no copy of clgauge does.
constexpr const char* telltale = "clGetDeviceInfo";

std::atomic<Address> library_handle{nullptr};
std::atomic<Address> library_base{nullptr};

/// The handle is kept for good, so that the entry points outlive the program's own dlclose.
void keep_if_opencl(const char* path, int flags) {
    const Address handle = dlopen(path, RTLD_LAZY | flags);
    if (handle == nullptr) {
        return;
    }
    Dl_info owner{};
    const Address symbol = system_dlsym()(handle, telltale);
    if (symbol != nullptr && dladdr(symbol, &owner) != 0) {
        // `handle` may be a library that only depends on OpenCL.
        library_base.store(owner.dli_fbase);
        library_handle.store(dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD));
    }
    dlclose(handle);
}

} // namespace

OpenCLLibrary loaded_opencl_library() {
    if (library_handle.load() == nullptr) {
        for (const std::string& path : loaded_libraries()) {
            keep_if_opencl(path.c_str(), RTLD_NOLOAD);
            if (library_handle.load() != nullptr) {
                break;
            }
        }
        dlerror(); // the program must not find our failed look-ups there
    }
    return {library_handle.load(), library_base.load()};
}

Address find_entry_point(Function function) {
    for (const char* const name : {"libOpenCL.so.1", "libOpenCL.so"}) {
        if (loaded_opencl_library().handle == nullptr) {
            keep_if_opencl(name, RTLD_LOCAL);
        }
    }
    const char* const name = function_names[index_of(function)];
    const Address handle = library_handle.load();
    const Address own = handle != nullptr ? system_dlsym()(handle, name) : nullptr;
    // The next definition may be another tool's, or that of the clgauge which `clgauge run` preloads.
    const Address next = own != nullptr ? next_symbol(name) : nullptr;
    dlerror();
    return next != nullptr ? next : own;
}

} // namespace clgauge::detail
