function(clgauge_add_program name source)
    add_executable(${name} ${source})
    clgauge_own_code(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE ${ARGN} ${CMAKE_DL_LIBS})
endfunction()

clgauge_add_program(cases cases.cpp clgauge::main)
if(NOT CLGAUGE_BUILD_TOOL)
    return()
endif()

# The same, with its hooks hidden from the libraries that it loads.
clgauge_add_program(cases_hidden cases.cpp clgauge::main)
target_link_options(cases_hidden PRIVATE LINKER:--exclude-libs,ALL)

find_package(GTest REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)
clgauge_add_program(count count.c OpenCL::OpenCL)
clgauge_add_program(habits habits.cpp OpenCL::OpenCL)
clgauge_add_program(axpy axpy.cpp OpenCL::OpenCL ${CLBLAST_LIBRARY})
clgauge_add_program(catch2_suite catch2_suite.cpp clgauge::catch2 Catch2::Catch2)
clgauge_add_program(gtest_suite gtest_suite.cpp clgauge::gtest GTest::gtest)
