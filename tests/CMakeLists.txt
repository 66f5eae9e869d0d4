enable_language(C)
find_package(Catch2 REQUIRED)
add_subdirectory(driver)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(clgauge_tests ${test_sources} fuzz/targets.cpp)
clgauge_internal_code(clgauge_tests)
foreach(source IN LISTS test_sources) # Each folder's tests are compiled as one file.
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(clgauge_tests PROPERTIES UNITY_BUILD ${CLGAUGE_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
target_include_directories(clgauge_tests PRIVATE .)
target_compile_options(clgauge_tests PRIVATE -O0)
target_link_libraries(clgauge_tests PRIVATE clgauge::catch2 clgauge_analysis Catch2::Catch2 nlohmann_json::nlohmann_json)
target_compile_definitions(clgauge_tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

# Only so that clang-tidy knows its flags; `./dev fuzz` has a build of its own.
add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz/libfuzzer.cpp)
clgauge_internal_code(fuzz_entry)
target_include_directories(fuzz_entry PRIVATE .)

# Before LLVM 17 LeakSanitizer guesses the size of a driver's thread-local storage, and at times crashes on its guess.
set(sanitizer_options LSAN_OPTIONS=intercept_tls_get_addr=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt
                      TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/races.txt)

# Calibrations are kept out of the user's cache folder.
set(test_environment XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache ${sanitizer_options})

# A sanitized build's tests get a prefix, such as `thread.`, since one ctest runs those of all builds.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=([a-z]+)")
    set(prefix ${CMAKE_MATCH_1}.)
endif()

function(clgauge_add_test name tags vendors)
    add_test(NAME ${prefix}${name} COMMAND clgauge_tests ${tags} --warn NoAssertions)
    set_tests_properties(${prefix}${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "OCL_ICD_VENDORS=${vendors};${test_environment}")
endfunction()

clgauge_add_test(unit "~[driver]~[real]~[pocl]~[simulation]" /nonexistent)
clgauge_add_test(test_driver "[driver]" ${CMAKE_CURRENT_BINARY_DIR}/driver/icd/)
clgauge_add_test(pocl "[real],[pocl]" pocl.icd)
find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind REQUIRED)
clgauge_add_test(oclgrind "[real]" ${OCLGRIND_ICD})
# Oclgrind deletes its own images through a base class.
set_property(TEST ${prefix}oclgrind APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=new_delete_type_mismatch=0)

add_subdirectory(programs)
clgauge_add_program(stressed programs/stressed.cpp clgauge::main)
set_target_properties(stressed PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)

find_program(PYTEST NAMES pytest-3 pytest PATHS /usr/bin NO_DEFAULT_PATH REQUIRED) # the system's has pyopencl and cv2
set(end_to_end stress timeline service)
if(prefix STREQUAL "address.")
    list(APPEND end_to_end run)
elseif(NOT prefix) # these take minutes under a sanitizer, and reach little that the others do not
    clgauge_add_test(simulations "[simulation]" /nonexistent)
    add_subdirectory(bench)
    add_dependencies(benchmarks stressed)
    list(APPEND end_to_end framework adapters run overhead libraries thread_sanitizer boards power statistics compare
                           gate lttng checks safety replay totals sites idle facts programs loop advise html real_programs
                           examples tune image_suite tree terminal c_header python walkthrough wheel packaging loaders)
endif()
foreach(name IN LISTS end_to_end)
    add_test(NAME ${prefix}${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/test_${name}.py)
    set_tests_properties(${prefix}${name} PROPERTIES TIMEOUT 2400 ENVIRONMENT
        "TEST_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1;${test_environment}")
    if(name MATCHES "packaging|loaders|wheel|walkthrough")
        set_tests_properties(${prefix}${name} PROPERTIES LABELS full COST 100) # the long ones start first
    elseif(name MATCHES "stress|compare|image_suite")
        set_tests_properties(${prefix}${name} PROPERTIES COST 10)
    elseif(name STREQUAL "lttng") # its trace would hear of every other test's programs
        set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
    endif()
endforeach()
