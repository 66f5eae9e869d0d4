cmake_minimum_required(VERSION 3.21...3.25)
project(clgauge VERSION 0.1.0 DESCRIPTION "Tells where an OpenCL program's time and energy go" LANGUAGES CXX)

option(CLGAUGE_BUILD_TESTS "Build clgauge's own tests and benchmarks" OFF)
option(CLGAUGE_BUILD_EXAMPLES "Build clgauge_examples" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_BUILD_TOOL "Build the tool clgauge" ON)
option(CLGAUGE_INSTALL "Add clgauge to the install target" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_WARNINGS_AS_ERRORS "Fail on a warning in clgauge's own code" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/compile_options.cmake)

add_subdirectory(src)

if(CLGAUGE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(CLGAUGE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(CLGAUGE_INSTALL)
    include(cmake/install.cmake)
endif()
