# Finds each dependency, unless the enclosing project already has it.
macro(clgauge_require target package debian_package)
    if(NOT TARGET ${target})
        find_package(${package} ${ARGN} QUIET)
    endif()
    if(NOT TARGET ${target})
        message(FATAL_ERROR "clgauge needs ${package} ${ARGN}. On Debian or Ubuntu: apt install ${debian_package}")
    endif()
endmacro()

clgauge_require(Threads::Threads Threads libc6-dev)
clgauge_require(OpenCL::OpenCL OpenCL "ocl-icd-opencl-dev opencl-clhpp-headers")
if(CLGAUGE_HEADER_ONLY_FMT AND NOT TARGET fmt::fmt)
    # By its header, since fmt's CMake package is there only for this machine's processor.
    find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
    add_library(fmt::fmt INTERFACE IMPORTED)
    target_include_directories(fmt::fmt INTERFACE ${FMT_INCLUDE_DIR})
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    set(clgauge_fmt_library "")
else()
    clgauge_require(fmt::fmt fmt libfmt-dev 8)
    set(clgauge_fmt_library fmt::fmt)
endif()
clgauge_require(nlohmann_json::nlohmann_json nlohmann_json nlohmann-json3-dev 3.9)
clgauge_require(CLI11::CLI11 CLI11 libcli11-dev 2.1)

find_library(LTTNG_UST_LIBRARY lttng-ust)
find_path(LTTNG_UST_INCLUDE_DIR lttng/ust-api-compat.h) # which came with 2.13
include(CMakeDependentOption)
cmake_dependent_option(CLGAUGE_WITH_LTTNG "Build clgauge::lttng, and give the tool tracepoints" ON
                       "LTTNG_UST_LIBRARY;LTTNG_UST_INCLUDE_DIR" OFF)
