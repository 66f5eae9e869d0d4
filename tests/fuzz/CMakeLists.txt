# The libFuzzer build, which `./dev fuzz` makes. It is a project of its own, since all of the library is compiled for it.
cmake_minimum_required(VERSION 3.21...3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only" CACHE STRING "")
project(clgauge_fuzz LANGUAGES CXX)

set(sanitize -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
add_compile_options(-fsanitize=fuzzer-no-link ${sanitize})
add_compile_definitions(_GLIBCXX_ASSERTIONS)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CLGAUGE_CHART_JS OFF CACHE STRING "")
add_subdirectory(${root} clgauge EXCLUDE_FROM_ALL)
find_package(nlohmann_json REQUIRED)

add_executable(clgauge_fuzz libfuzzer.cpp targets.cpp)
clgauge_own_code(clgauge_fuzz)
target_include_directories(clgauge_fuzz PRIVATE .. ${root}/src)
target_compile_definitions(clgauge_fuzz PRIVATE TEST_DATA="${root}/tests/data")
target_link_options(clgauge_fuzz PRIVATE -fsanitize=fuzzer ${sanitize})
target_link_libraries(clgauge_fuzz PRIVATE clgauge::clgauge clgauge_analysis nlohmann_json::nlohmann_json)
