# Builds the library of the Python package. `pip install .` comes here through scikit-build-core.
clgauge_glob(python_sources python/*.cpp)
add_library(clgauge_python MODULE ${python_sources} ${library_objects})
clgauge_internal_code(clgauge_python)
clgauge_join_sources(clgauge_python)
target_link_libraries(clgauge_python PRIVATE clgauge_analysis fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
                                             ${CMAKE_DL_LIBS})
# It has its own C++ library, since an interpreter may have loaded an older one. Threads that Python ends are unwound by
# the system's libgcc, so that is shared.
set(python_exports ${CMAKE_CURRENT_SOURCE_DIR}/python/exports.map)
target_link_options(clgauge_python PRIVATE -static-libstdc++ LINKER:-Bsymbolic-functions LINKER:--gc-sections
                    LINKER:-z,nodelete LINKER:--version-script=${python_exports})
set_target_properties(clgauge_python PROPERTIES LINK_DEPENDS ${python_exports}
                      LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/python/clgauge>)

if(SKBUILD) # The tool finds its library from its own place, in a virtual environment as in any other prefix.
    install(TARGETS clgauge_python LIBRARY DESTINATION clgauge)
    install(TARGETS clgauge_tool RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
    install(TARGETS clgauge_preload LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/${CMAKE_INSTALL_LIBDIR}/clgauge)
    install(FILES ${PROJECT_SOURCE_DIR}/include/clgauge/clgauge.h DESTINATION ${SKBUILD_DATA_DIR}/include/clgauge)
    set_target_properties(clgauge clgauge_main PROPERTIES EXCLUDE_FROM_ALL ON)
else() # The tests import it from the build tree.
    file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/python/*.py)
    foreach(module IN LISTS modules)
        configure_file(${PROJECT_SOURCE_DIR}/${module} ${PROJECT_BINARY_DIR}/${module} COPYONLY)
    endforeach()
endif()
