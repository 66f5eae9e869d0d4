# Takes each dependency from the enclosing project, or else from the system, or else fetches its headers.
include(CheckCXXSymbolExists)
include(FetchContent)

# Only the headers are used, and their own builds are never run. The names are ours, so that the enclosing project can
# still fetch and build its own version.
set(headers_only SOURCE_SUBDIR no-such-folder)
FetchContent_Declare(clgauge_fmt GIT_REPOSITORY https://github.com/fmtlib/fmt.git
    GIT_TAG 407c905e45ad75fc29bf0f9bb7c5c2fd3475976f ${headers_only}) # 12.1.0
FetchContent_Declare(clgauge_cli11 GIT_REPOSITORY https://github.com/CLIUtils/CLI11.git
    GIT_TAG 6c7b07a878ad834957b98d0f9ce1dbe0cb204fc9 ${headers_only}) # 2.4.2
FetchContent_Declare(clgauge_opencl_headers GIT_REPOSITORY https://github.com/KhronosGroup/OpenCL-Headers.git
    GIT_TAG 4ea6df132107e3b4b9407f903204b5522fdffcd6 ${headers_only}) # 2024.10.24
FetchContent_Declare(clgauge_opencl_clhpp GIT_REPOSITORY https://github.com/KhronosGroup/OpenCL-CLHPP.git
    GIT_TAG c7b4aded1cab9560b226041dd962f63375a9a384 GIT_SUBMODULES "" ${headers_only}) # 2024.10.24
FetchContent_Declare(clgauge_json URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
    URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d ${headers_only})

function(clgauge_fetch name debian_package source_dir)
    message(STATUS "clgauge fetches ${name}, which is not installed. Without a network: apt install ${debian_package}")
    FetchContent_MakeAvailable(clgauge_${name})
    set(${source_dir} ${clgauge_${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(clgauge_import_headers target folder)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${folder})
endfunction()

macro(clgauge_find_or_fetch package version name debian_package)
    if(NOT TARGET ${package}::${package})
        find_package(${package} ${version} QUIET)
    endif()
    if(NOT TARGET ${package}::${package})
        clgauge_fetch(${name} ${debian_package} fetched)
        clgauge_import_headers(${package}::${package} ${fetched}/include)
    endif()
endmacro()

find_package(Threads REQUIRED)

set(clgauge_fetched_opencl "")
if(NOT TARGET OpenCL::OpenCL)
    find_package(OpenCL QUIET)
    find_library(OpenCL_LIBRARY libOpenCL.so.1) # Without its development package, the loader has only this name.
    if(NOT OpenCL_LIBRARY)
        message(FATAL_ERROR "clgauge needs a libOpenCL. On Debian or Ubuntu: apt install ocl-icd-opencl-dev. "
                            "For a board, name its own with -DOpenCL_LIBRARY=FILE.")
    endif()
    find_path(CLGAUGE_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIR})
    if(OpenCL_INCLUDE_DIR AND CLGAUGE_OPENCL_HPP_DIR)
        set(opencl_folders ${OpenCL_INCLUDE_DIR} ${CLGAUGE_OPENCL_HPP_DIR})
    else() # Both are fetched, since the C++ header needs the C headers of its own release.
        clgauge_fetch(opencl_headers opencl-c-headers c_headers)
        clgauge_fetch(opencl_clhpp opencl-clhpp-headers cpp_headers)
        set(opencl_folders ${c_headers} ${cpp_headers}/include)
        set(clgauge_fetched_opencl ${opencl_folders})
    endif()
    if(NOT TARGET OpenCL::OpenCL)
        add_library(OpenCL::OpenCL UNKNOWN IMPORTED)
    endif()
    set_target_properties(OpenCL::OpenCL PROPERTIES IMPORTED_LOCATION ${OpenCL_LIBRARY}
                                                    INTERFACE_INCLUDE_DIRECTORIES "${opencl_folders}")
endif()

# A distribution's libfmt is built for libstdc++, and does not link with libc++.
check_cxx_symbol_exists(_LIBCPP_VERSION cstddef CLGAUGE_USES_LIBCXX)
set(fmt_headers "")
if(NOT TARGET fmt::fmt AND NOT CLGAUGE_HEADER_ONLY_FMT AND NOT CLGAUGE_USES_LIBCXX)
    find_package(fmt 8 QUIET)
elseif(NOT TARGET fmt::fmt)
    # By its header, since fmt's CMake package is there only for this machine's processor.
    find_path(FMT_INCLUDE_DIR fmt/format.h)
    set(fmt_headers ${FMT_INCLUDE_DIR})
endif()
if(TARGET fmt::fmt)
    set(clgauge_fmt_library fmt::fmt)
else()
    if(NOT fmt_headers)
        clgauge_fetch(fmt libfmt-dev fetched)
        set(fmt_headers ${fetched}/include)
    endif()
    clgauge_import_headers(fmt::fmt ${fmt_headers})
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    set(clgauge_fmt_library "")
endif()

clgauge_find_or_fetch(nlohmann_json 3.9 json nlohmann-json3-dev)
clgauge_find_or_fetch(CLI11 2.1 cli11 libcli11-dev)

find_library(LTTNG_UST_LIBRARY lttng-ust)
find_path(LTTNG_UST_INCLUDE_DIR lttng/ust-api-compat.h) # which came with 2.13
include(CMakeDependentOption)
cmake_dependent_option(CLGAUGE_WITH_LTTNG "Build clgauge::lttng, and give the tool tracepoints" ON
                       "LTTNG_UST_LIBRARY;LTTNG_UST_INCLUDE_DIR" OFF)
