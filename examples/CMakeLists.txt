# Builds NAME.cl into the program, so that it runs from any folder: "NAME.cl.hpp" defines NAME_source.
function(clgauge_embed_kernel target file)
    cmake_path(GET file STEM name)
    file(READ ${file} source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels)
    file(CONFIGURE OUTPUT ${folder}/${name}.cl.hpp CONTENT [[constexpr auto @name@_source = R"cl(@source@)cl";
]] @ONLY)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()

# A program with a main and a Session of its own, whose sources are in the folder of its name.
function(clgauge_live_example name)
    list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE sources)
    add_executable(${name} ${sources})
    clgauge_own_code(${name})
    clgauge_join_sources(${name})
    # GCC takes a joined file for a header, where a private type may not be a member.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    target_link_libraries(${name} PRIVATE clgauge::clgauge CLI11::CLI11 fmt::fmt)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_dependencies(clgauge_examples ${name})
endfunction()

add_executable(clgauge_examples box_blur.cpp)
clgauge_own_code(clgauge_examples)
target_link_libraries(clgauge_examples PRIVATE clgauge::main)
set_target_properties(clgauge_examples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
clgauge_embed_kernel(clgauge_examples box_blur.cl)

find_library(CLBLAST_LIBRARY clblast)
find_path(CLBLAST_INCLUDE_DIR clblast.h)
if(CLBLAST_LIBRARY AND CLBLAST_INCLUDE_DIR)
    target_sources(clgauge_examples PRIVATE clblast_sgemm.cpp)
    target_include_directories(clgauge_examples SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
    target_link_libraries(clgauge_examples PRIVATE ${CLBLAST_LIBRARY})
else()
    message(STATUS "CLBlast was not found, so its example is left out")
endif()

# By their files: Debian ships OpenCV's CMake package only with all of OpenCV.
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
if(OPENCV_CORE_LIBRARY AND OPENCV_IMGPROC_LIBRARY AND OPENCV_INCLUDE_DIR)
    target_sources(clgauge_examples PRIVATE opencv_blur_resize.cpp)
    target_include_directories(clgauge_examples SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(clgauge_examples PRIVATE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
else()
    message(STATUS "OpenCV was not found, so its example is left out")
endif()

clgauge_live_example(doublevadd adaptive.cpp main.cpp meter.cpp options.cpp vadd.cpp)
clgauge_embed_kernel(doublevadd doublevadd/vadd.cl)

clgauge_live_example(frame_pipeline main.cpp options.cpp pipeline.cpp)
clgauge_embed_kernel(frame_pipeline frame_pipeline/stages.cl)

add_subdirectory(image)

find_library(CLFFT_LIBRARY clFFT)
find_path(CLFFT_INCLUDE_DIR clFFT.h)
if(CLFFT_LIBRARY AND CLFFT_INCLUDE_DIR)
    clgauge_live_example(spectrum fft.cpp main.cpp options.cpp)
    target_include_directories(spectrum SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
    target_link_libraries(spectrum PRIVATE ${CLFFT_LIBRARY})
else()
    message(STATUS "clFFT was not found, so its example is left out")
endif()

# The walkthrough's reader builds these by hand. The target only tells clang-tidy their flags.
add_library(walkthrough OBJECT EXCLUDE_FROM_ALL walkthrough/bench.cpp walkthrough/camera.cpp)
target_link_libraries(walkthrough PRIVATE clgauge::clgauge)
