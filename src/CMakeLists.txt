add_library(clgauge_core INTERFACE)
target_compile_features(clgauge_core INTERFACE cxx_std_17)
target_include_directories(clgauge_core INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

macro(clgauge_glob variable)
    file(GLOB ${variable} CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
endmacro()

clgauge_glob(hook_sources opencl/hooks/*.cpp)
clgauge_glob(analysis_sources compare/*.cpp report/comparison/*.cpp report/rail_listing.cpp report/stored_results.cpp
                                 results/merge.cpp
                                 tune/replay/*.cpp diagnose/advice/*.cpp)

# The hooks and the recorder: all that is loaded into a measured program. It needs only the C++ library.
add_library(clgauge_recorder OBJECT
    os/descriptor.cpp os/libraries.cpp os/loaded_objects.cpp os/mailbox.cpp os/mapping.cpp os/program_name.cpp
    os/this_process.cpp
    record/journal.cpp record/ledger.cpp record/memory_tracker.cpp record/region_names.cpp record/stamp_rules.cpp
    record/timeline.cpp record/trail.cpp opencl/build_recorder.cpp
    opencl/devices.cpp opencl/host_timer.cpp opencl/included_files.cpp opencl/kernel_catalog.cpp opencl/lane.cpp
    opencl/lane_book.cpp opencl/lane_collect.cpp opencl/library_catalog.cpp opencl/profiling_flag.cpp
    opencl/queue_registry.cpp opencl/recorder.cpp opencl/symbol_table.cpp
    opencl/kernel_resources.cpp opencl/numbered_call.cpp opencl/python_frames.cpp opencl/stacks.cpp
    opencl/pushed_regions.cpp opencl/region.cpp ${hook_sources})
clgauge_internal_code(clgauge_recorder)
clgauge_join_sources(clgauge_recorder)
# Optimised in a user's debug build too, since its cost lands in their numbers.
target_compile_options(clgauge_recorder PRIVATE -O2 -fno-semantic-interposition)
set_source_files_properties(opencl/hooks/dlsym.cpp os/libraries.cpp PROPERTIES COMPILE_OPTIONS
    "-O2;-foptimize-sibling-calls;-fno-sanitize=all;-fno-lto")

# What must keep up with a program's regions and commands, and the arithmetic of a search.
clgauge_glob(fast_sources record/clock_aligner.cpp record/journal_reader.cpp report/trace/trace_*.cpp
             ../instruments/frame_timer/*.cpp ../instruments/region_timer/region_log.cpp tune/search/*.cpp)
add_library(clgauge_fast OBJECT ${fast_sources})
target_compile_options(clgauge_fast PRIVATE -O2 -fno-semantic-interposition)

# Each other file in these folders. It runs between measurements, so it is not worth the time that -O3 takes.
clgauge_glob(library_sources os/*.cpp stats/*.cpp record/*.cpp opencl/*.cpp device/*.cpp sensors/*.cpp
             ../instruments/*/*.cpp results/*.cpp diagnose/*.cpp report/*.cpp report/trace/live_trace.cpp options/*.cpp
             measure/*.cpp framework/*.cpp session/*.cpp tune/*.cpp main/framework.cpp)
get_target_property(recorder_sources clgauge_recorder SOURCES)
list(REMOVE_ITEM library_sources ${recorder_sources} ${fast_sources} ${analysis_sources})
add_library(clgauge_library OBJECT ${library_sources})
target_compile_options(clgauge_library PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1> -fno-semantic-interposition)
include(../cmake/page.cmake)
clgauge_embed_page(clgauge_library)

foreach(part clgauge_fast clgauge_library)
    clgauge_internal_code(${part})
    clgauge_join_sources(${part})
    target_link_libraries(${part} PRIVATE fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11)
endforeach()
set(library_objects $<TARGET_OBJECTS:clgauge_library> $<TARGET_OBJECTS:clgauge_fast> $<TARGET_OBJECTS:clgauge_recorder>)

# What only the tool needs, so that no test binary waits for it.
add_library(clgauge_analysis OBJECT EXCLUDE_FROM_ALL ${analysis_sources})
clgauge_internal_code(clgauge_analysis)
clgauge_join_sources(clgauge_analysis)
target_link_libraries(clgauge_analysis PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_library(clgauge ${library_objects})
target_link_libraries(clgauge PUBLIC clgauge_core Threads::Threads OpenCL::OpenCL
                              PRIVATE ${clgauge_fmt_library} ${CMAKE_DL_LIBS})
set_target_properties(clgauge PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})

# A library that the program opens later finds the hooks only if the program exports them.
include(CheckLinkerFlag)
set(export_hooks "LINKER:--export-dynamic-symbol=cl[A-Z]*")
check_linker_flag(CXX ${export_hooks} CLGAUGE_LINKER_EXPORTS_BY_PATTERN)
if(NOT CLGAUGE_LINKER_EXPORTS_BY_PATTERN)
    set(export_hooks LINKER:--export-dynamic)
endif()
target_link_options(clgauge INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${export_hooks}>")

add_library(clgauge_main STATIC main/main.cpp)
clgauge_own_code(clgauge_main)
target_link_libraries(clgauge_main PUBLIC clgauge)

# A target of its own, since LTTng starts threads in every program that links it.
if(CLGAUGE_WITH_LTTNG)
    add_library(clgauge_lttng STATIC report/trace/lttng.cpp report/trace/lttng_bridge.cpp)
    add_library(clgauge::lttng ALIAS clgauge_lttng)
    set_target_properties(clgauge_lttng PROPERTIES EXPORT_NAME lttng)
    clgauge_internal_code(clgauge_lttng)
    target_compile_definitions(clgauge_lttng PRIVATE CLGAUGE_WITH_LTTNG CLGAUGE_LTTNG_BRIDGE)
    target_include_directories(clgauge_lttng SYSTEM PRIVATE ${LTTNG_UST_INCLUDE_DIR})
    target_link_libraries(clgauge_lttng PUBLIC clgauge PRIVATE ${LTTNG_UST_LIBRARY} ${CMAKE_DL_LIBS})
    target_link_options(clgauge_lttng INTERFACE LINKER:--undefined=clgauge_lttng_bridge)
endif()

add_library(clgauge::clgauge ALIAS clgauge)
foreach(part core main)
    add_library(clgauge::${part} ALIAS clgauge_${part})
    set_target_properties(clgauge_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
include(../cmake/adapters.cmake)
clgauge_add_adapters(${CMAKE_CURRENT_SOURCE_DIR}/main GLOBAL)
cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL clgauge_link_found_frameworks)

# What the tool and its library share.
set(roster_sources session/run/executable.cpp session/run/roster.cpp)
add_library(clgauge_roster OBJECT ${roster_sources})
clgauge_internal_code(clgauge_roster)

# With its own C++ library and almost no exports, so that it clashes with nothing in the program.
clgauge_glob(preload_sources preload/*.cpp preload/experiments/*.cpp)
add_library(clgauge_preload MODULE ${preload_sources} $<TARGET_OBJECTS:clgauge_recorder>)
clgauge_internal_code(clgauge_preload)
clgauge_join_sources(clgauge_preload)
target_link_libraries(clgauge_preload PRIVATE clgauge_roster Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(clgauge_preload PRIVATE -static-libstdc++ -static-libgcc LINKER:-Bsymbolic LINKER:--gc-sections
                    LINKER:-z,now # no symbol is looked up between vfork and exec
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
set_target_properties(clgauge_preload PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)

# It is not linked to the loader, which some boards lack.
clgauge_glob(tool_sources cli/*.cpp cli/advise/*.cpp session/run/*.cpp)
list(REMOVE_ITEM tool_sources ${roster_sources})
add_executable(clgauge_tool ${tool_sources} report/trace/lttng.cpp ${library_objects})
if(CLGAUGE_WITH_LTTNG)
    target_compile_definitions(clgauge_tool PRIVATE CLGAUGE_WITH_LTTNG)
    target_include_directories(clgauge_tool SYSTEM PRIVATE ${LTTNG_UST_INCLUDE_DIR})
    target_link_libraries(clgauge_tool PRIVATE ${LTTNG_UST_LIBRARY})
endif()
add_executable(clgauge::tool ALIAS clgauge_tool)
clgauge_internal_code(clgauge_tool)
clgauge_join_sources(clgauge_tool)
target_link_libraries(clgauge_tool PRIVATE clgauge_analysis clgauge_roster fmt::fmt nlohmann_json::nlohmann_json
                                           Threads::Threads ${CMAKE_DL_LIBS})

# The tool finds the library by the same relative path in the build tree and wherever it is installed.
file(RELATIVE_PATH preload_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clgauge)
target_compile_definitions(clgauge_tool PRIVATE
    CLGAUGE_PRELOAD_PATH="${preload_dir}/$<TARGET_FILE_NAME:clgauge_preload>")
set_target_properties(clgauge_tool PROPERTIES OUTPUT_NAME clgauge EXPORT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set_target_properties(clgauge_preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin/${preload_dir}>)
add_dependencies(clgauge_tool clgauge_preload)

if(NOT CLGAUGE_BUILD_TOOL) # it is then built only for a target that depends on it
    set_target_properties(clgauge_tool clgauge_preload clgauge_roster PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(SKBUILD OR (CLGAUGE_BUILD_TESTS AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize="))
    include(../cmake/python.cmake)
endif()
