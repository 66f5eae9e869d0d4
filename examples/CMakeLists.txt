add_executable(clgauge_examples box_blur.cpp)
clgauge_own_code(clgauge_examples)
target_link_libraries(clgauge_examples PRIVATE clgauge::main)
set_target_properties(clgauge_examples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The kernels are built into the program, so that it runs from any folder.
file(READ box_blur.cl box_blur_source)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS box_blur.cl)
file(CONFIGURE OUTPUT box_blur.cl.hpp CONTENT [[constexpr auto box_blur_source = R"cl(@box_blur_source@)cl";
]] @ONLY)
target_include_directories(clgauge_examples PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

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
