// Tells the code of libraries, and our own, from the user's.
#pragma once

#include "os/strings.hpp"
#include "record/functions.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace clgauge::detail {

inline bool has_any_part(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(), [&](auto part) { return text.find(part) != text.npos; });
}

/// /usr/src, /usr/local/bin and most of /opt are missing, since users put their own programs there.
inline bool is_in_system_folder(std::string_view path) {
    return has_any_part(path, {"/site-packages/", "/dist-packages/", "/lib/python3.", "/lib64/python3."}) ||
           has_any_start(path, {"/lib/", "/lib64/", "/bin/", "/usr/lib", "/usr/bin/", "/usr/share/", "/usr/include/",
                                "/usr/local/lib", "/usr/local/include/", "/usr/local/cuda", "/opt/rocm"});
}

/// Generated code has a name in angle brackets, as has what the user types.
inline bool is_library_script(std::string_view file) {
    return is_in_system_folder(file) ||
           (starts_with(file, "<") && !has_any_start(file, {"<string>", "<stdin", "<ipython", "<python-input"})) ||
           (has_any_part(file, {"/tinygrad/", "/pyopencl/"}) && !has_any_part(file, {"/examples/", "/test"}));
}

inline bool is_library_source(std::string_view file) {
    return is_in_system_folder(file) || has_any_part(file, {"/CL/", "/include/c++/", "/include/clgauge/", "/opencv2/",
                                                            "/include/boost/", "/boost/compute/"});
}

inline bool is_library_name(std::string_view module) {
    return has_any_start(module, {"libopencv_", "libclblast", "libclFFT", "libOpenCL"});
}

/// The hooks are ours too.
inline bool is_own_function(std::string_view name) {
    return has_any_start(name, {"clgauge::", "clEnqueue"}) ||
           std::find(function_names.begin(), function_names.end(), name) != function_names.end();
}

/// These may be inlined or linked statically, so that their module does not tell.
inline bool is_library_function(std::string_view name) {
    return is_own_function(name) || name == "_start" ||
           has_any_start(name, {"std::", "__gnu_cxx::", "cl::", "cv::", "boost::", "clblast::", "CLBlast", "clfft"});
}

} // namespace clgauge::detail
