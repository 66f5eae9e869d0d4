include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clgauge)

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

configure_package_config_file(cmake/clgauge-config.cmake.in clgauge-config.cmake INSTALL_DESTINATION ${config_dir})
write_basic_package_version_file(clgauge-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clgauge-config.cmake ${PROJECT_BINARY_DIR}/clgauge-config-version.cmake
              cmake/adapters.cmake cmake/discover_cases.cmake src/main/catch2_main.cpp src/main/gtest_main.cpp
        DESTINATION ${config_dir})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
