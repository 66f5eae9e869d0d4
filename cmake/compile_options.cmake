# What all of clgauge's own code is compiled with.
function(clgauge_own_code target)
    target_compile_features(${target} PRIVATE cxx_std_17)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             $<$<BOOL:${CLGAUGE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Compiles each folder's files as one, which takes a third of the time.
function(clgauge_join_folders target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "_page\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
        cmake_path(GET path PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        if(source MATCHES "^\\.\\./instruments/") # these folders are too small to be worth a compiler each
            set(group instruments)
        endif()
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLGAUGE_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
endfunction()

# Code that sees the private headers. It calls OpenCL through the SymbolTable, so it is not linked to the loader.
function(clgauge_internal_code target)
    clgauge_own_code(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                                                 ${PROJECT_SOURCE_DIR})
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:OpenCL::OpenCL,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
endfunction()
