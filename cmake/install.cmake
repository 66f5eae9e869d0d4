include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clgauge)
set(users_link_fmt OFF)
if(clgauge_fmt_library AND NOT BUILD_SHARED_LIBS)
    set(users_link_fmt ON)
endif()

install(DIRECTORY include/clgauge TYPE INCLUDE)
install(TARGETS clgauge_core clgauge clgauge_main EXPORT clgauge-targets)
if(CLGAUGE_WITH_LTTNG)
    install(TARGETS clgauge_lttng EXPORT clgauge-targets)
endif()
if(CLGAUGE_BUILD_TOOL)
    install(TARGETS clgauge_tool EXPORT clgauge-targets)
    install(TARGETS clgauge_preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge)
endif()
install(EXPORT clgauge-targets NAMESPACE clgauge:: DESTINATION ${config_dir})

# The public headers include OpenCL's, so fetched ones are installed too, where they hide no others.
set(opencl_headers_dir ${CMAKE_INSTALL_INCLUDEDIR}/clgauge/khronos)
set(installs_opencl_headers OFF)
foreach(folder IN LISTS clgauge_fetched_opencl)
    install(DIRECTORY ${folder}/CL DESTINATION ${opencl_headers_dir})
    install(FILES ${folder}/LICENSE DESTINATION ${opencl_headers_dir} OPTIONAL) # Both have the same licence.
    set(installs_opencl_headers ON)
endforeach()

configure_package_config_file(cmake/clgauge-config.cmake.in clgauge-config.cmake INSTALL_DESTINATION ${config_dir}
                              PATH_VARS opencl_headers_dir)
write_basic_package_version_file(clgauge-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clgauge-config.cmake ${PROJECT_BINARY_DIR}/clgauge-config-version.cmake
              cmake/adapters.cmake cmake/discover_cases.cmake src/main/catch2_main.cpp src/main/gtest_main.cpp
        DESTINATION ${config_dir})

# Their paths start from their own folder, so the prefix may move.
file(RELATIVE_PATH pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_requires "")
if(users_link_fmt)
    set(pc_requires fmt)
endif()
set(pc_cflags [[-I${includedir}]])
if(installs_opencl_headers)
    string(APPEND pc_cflags [[ -isystem ${includedir}/clgauge/khronos]])
endif()
set(pc_opencl -lOpenCL)
if(OpenCL_LIBRARY MATCHES "/libOpenCL\\.so\\.1$")
    set(pc_opencl -l:libOpenCL.so.1)
endif()
set(pc_export_hooks -Wl,--export-dynamic)
if(CLGAUGE_LINKER_EXPORTS_BY_PATTERN)
    # The pattern is in a file: pkg-config would put backslashes in it, which $(pkg-config ...) leaves there.
    set(pc_export_hooks [[-Wl,--export-dynamic-symbol-list=${libdir}/clgauge/hooks.list]])
    install(FILES cmake/hooks.list DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge)
endif()
foreach(module clgauge clgauge-main)
    configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
