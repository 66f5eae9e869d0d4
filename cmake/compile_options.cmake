# What all of clgauge's own code is compiled with.
function(clgauge_own_code target)
    target_compile_features(${target} PRIVATE cxx_std_17)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             $<$<BOOL:${CLGAUGE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Compiles a target's files as one, so that each header is read and each template is compiled only once.
# docs/performance.md has what that saves. The names that its files keep to themselves must then differ.
function(clgauge_join_sources target)
    # Clang's analyzer looks into the sources that a file includes only if that file has this word in its name.
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource)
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
