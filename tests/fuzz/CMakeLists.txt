# The libFuzzer build, which `./dev fuzz` makes. It is a project of its own, as it needs Clang and none of the hooks.
cmake_minimum_required(VERSION 3.21...3.25)
project(clgauge_fuzz LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CLGAUGE_UNITY_BUILD ON)
set(CLGAUGE_CHART_JS OFF CACHE STRING "")
include(${root}/cmake/dependencies.cmake)
include(${root}/cmake/compile_options.cmake)
include(${root}/cmake/page.cmake)

file(GLOB sources CONFIGURE_DEPENDS ${root}/src/*/*.cpp)
list(FILTER sources INCLUDE REGEX "/src/(compare/|os/|results/|sensors/|opencl/(devices|symbol_table)\
|framework/(flag|pattern|plan|point|shard)|tune/(objective|preset_file|recorded_space|restriction|spreadsheet|tune_log))[^/]*$")
add_executable(clgauge_fuzz libfuzzer.cpp targets.cpp ${sources})
clgauge_embed_page(clgauge_fuzz)
clgauge_own_code(clgauge_fuzz)
clgauge_join_folders(clgauge_fuzz)
target_include_directories(clgauge_fuzz PRIVATE .. ${root}/include ${root}/src)
target_compile_definitions(clgauge_fuzz PRIVATE CLGAUGE_VERSION="0" TEST_DATA="${root}/tests/data" _GLIBCXX_ASSERTIONS)
set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(clgauge_fuzz PRIVATE -O1 -gline-tables-only ${sanitize})
target_link_options(clgauge_fuzz PRIVATE ${sanitize})
target_link_libraries(clgauge_fuzz PRIVATE fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11 ${CMAKE_DL_LIBS})
