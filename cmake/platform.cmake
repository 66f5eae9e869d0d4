# Stops on a platform where the hooks would not work. It asks the compiler, so it holds for a cross build too.
include(CheckCXXSourceCompiles)

function(clgauge_require_platform result header condition refusal)
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    check_cxx_source_compiles("${header}\n#if !(${condition})\n#error\n#endif\n" ${result})
    if(NOT ${result})
        unset(${result} CACHE) # so that it is asked again once the flags are mended
        message(FATAL_ERROR "${refusal} See docs/installing.md.")
    endif()
endfunction()

clgauge_require_platform(CLGAUGE_KNOWS_PROCESSOR ""
    "defined(__linux__) && defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))"
    "clgauge runs only on 64-bit Linux for x86-64 or AArch64, and this compiler builds for something else.")
clgauge_require_platform(CLGAUGE_HAS_GLIBC "#include <features.h>" "defined(__GLIBC__) && !defined(__UCLIBC__)"
    "clgauge needs glibc, whose dynamic linker its hooks rely on. This compiler uses another C library, such as musl.")
clgauge_require_platform(CLGAUGE_GLIBC_IS_NEW_ENOUGH "#include <features.h>" "__GLIBC_PREREQ(2, 27)"
    "clgauge needs glibc 2.27 or later, and this compiler uses an older one.")
