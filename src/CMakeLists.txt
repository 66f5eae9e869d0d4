add_library(clgauge_core INTERFACE)
target_compile_features(clgauge_core INTERFACE cxx_std_17)
target_include_directories(clgauge_core INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The hooks and the recorder: all that is loaded into a measured program. It needs only the C++ library.
add_library(clgauge_recorder OBJECT
    opencl/devices.cpp opencl/host_timer.cpp opencl/kernel_catalog.cpp opencl/lane.cpp opencl/lane_collect.cpp
    opencl/ledger.cpp opencl/memory_tracker.cpp opencl/queue_registry.cpp opencl/recorder.cpp opencl/region_names.cpp
    opencl/symbol_table.cpp opencl/timeline.cpp
    opencl/hooks/dlsym.cpp opencl/hooks/events.cpp opencl/hooks/launches.cpp opencl/hooks/lookup.cpp
    opencl/hooks/maps.cpp opencl/hooks/memory.cpp opencl/hooks/platforms.cpp opencl/hooks/programs.cpp
    opencl/hooks/queues.cpp opencl/hooks/transfers.cpp
    os/descriptor.cpp os/libraries.cpp os/mailbox.cpp os/mapping.cpp os/program_name.cpp os/this_process.cpp)
clgauge_internal_code(clgauge_recorder)
# Optimised in a user's debug build too, since its cost lands in their numbers.
target_compile_options(clgauge_recorder PRIVATE $<$<NOT:$<CONFIG:Release>>:-O2> -fno-semantic-interposition)
set_source_files_properties(opencl/hooks/dlsym.cpp os/libraries.cpp PROPERTIES COMPILE_OPTIONS
    "-O2;-foptimize-sibling-calls;-fno-sanitize=all;-fno-lto")

add_library(clgauge_library OBJECT
    ../instruments/command_keys.cpp ../instruments/command_log.cpp ../instruments/opencl_calls.cpp
    ../instruments/opencl_clock.cpp ../instruments/opencl_memory_usage.cpp ../instruments/variant_labels.cpp
    ../instruments/iteration_marks.cpp ../instruments/power_keys.cpp ../instruments/power_meter.cpp
    framework/case_registry.cpp framework/flag_table.cpp framework/flag_values.cpp framework/flags.cpp
    framework/framework.cpp framework/in_process.cpp framework/instrument_catalog.cpp framework/listings.cpp
    framework/measurer.cpp framework/plan.cpp framework/run_case.cpp framework/supervisor.cpp
    framework/test_session.cpp framework/worker.cpp framework/batching.cpp framework/pattern.cpp framework/routine.cpp
    framework/shard.cpp framework/stopping.cpp framework/warnings.cpp ../instruments/pmu.cpp
    opencl/cache_flusher.cpp opencl/side_queue.cpp opencl/timer_limits.cpp
    os/input_file.cpp os/perf_counters.cpp os/temporary_folder.cpp
    results/formats.cpp results/gbench.cpp results/json_reading.cpp results/merge.cpp results/rank_tests.cpp
    results/sample_shape.cpp
    compare/changes.cpp compare/comparison_json.cpp compare/comparison_reporter.cpp compare/comparison_text.cpp
    compare/evidence.cpp compare/judge.cpp
    opencl/activity.cpp opencl/default_device.cpp opencl/device_choice.cpp opencl/errors.cpp opencl/ledger_reader.cpp
    opencl/live.cpp opencl/region.cpp
    os/channel.cpp os/child_process.cpp os/host.cpp os/output_file.cpp os/signals.cpp
    results/console.cpp results/csv.cpp results/grid.cpp results/json_reader.cpp results/json_writer.cpp
    results/reporter.cpp results/table.cpp results/table_rows.cpp results/text.cpp
    results/power_table.cpp results/rail_listing.cpp
    sensors/battery.cpp sensors/discovery.cpp sensors/energy_estimate.cpp sensors/energy_trace.cpp sensors/hwmon.cpp
    sensors/iio.cpp sensors/nvml.cpp sensors/powercap.cpp sensors/rail.cpp sensors/sampler.cpp sensors/step_lock.cpp
    sensors/sysfs.cpp sensors/total.cpp)
clgauge_internal_code(clgauge_library)
target_link_libraries(clgauge_library PRIVATE fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11)

add_library(clgauge $<TARGET_OBJECTS:clgauge_recorder> $<TARGET_OBJECTS:clgauge_library>)
target_link_libraries(clgauge PUBLIC clgauge_core Threads::Threads OpenCL::OpenCL PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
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

add_library(clgauge::clgauge ALIAS clgauge)
foreach(part core main)
    add_library(clgauge::${part} ALIAS clgauge_${part})
    set_target_properties(clgauge_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
include(../cmake/adapters.cmake)
clgauge_add_adapters(${CMAKE_CURRENT_SOURCE_DIR}/main GLOBAL)
cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL clgauge_link_found_frameworks)

if(CLGAUGE_BUILD_TOOL)
    # With its own C++ library and almost no exports, so that it clashes with nothing in the program.
    add_library(clgauge_preload MODULE preload/preload.cpp $<TARGET_OBJECTS:clgauge_recorder>)
    clgauge_internal_code(clgauge_preload)
    target_link_libraries(clgauge_preload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(clgauge_preload PRIVATE -static-libstdc++ -static-libgcc LINKER:-Bsymbolic LINKER:--gc-sections
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)

    # It is not linked to the loader, which some boards lack.
    add_executable(clgauge_tool cli/main.cpp cli/observer.cpp cli/program_results.cpp cli/replay.cpp cli/run.cpp
                                cli/program_power.cpp cli/rails.cpp cli/ab.cpp cli/compare.cpp cli/contender.cpp cli/report.cpp
                                $<TARGET_OBJECTS:clgauge_recorder> $<TARGET_OBJECTS:clgauge_library>)
    add_executable(clgauge::tool ALIAS clgauge_tool)
    clgauge_internal_code(clgauge_tool)
    target_link_libraries(clgauge_tool PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})

    # The tool finds the library by the same relative path in the build tree and wherever it is installed.
    file(RELATIVE_PATH preload_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clgauge)
    target_compile_definitions(clgauge_tool PRIVATE
        CLGAUGE_PRELOAD_PATH="${preload_dir}/$<TARGET_FILE_NAME:clgauge_preload>")
    set_target_properties(clgauge_tool PROPERTIES OUTPUT_NAME clgauge EXPORT_NAME tool
                          RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
    set_target_properties(clgauge_preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin/${preload_dir}>)
    add_dependencies(clgauge_tool clgauge_preload)
endif()
