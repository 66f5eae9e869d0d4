# Joins src/report/page and Chart.js into one page, and compiles it in. The build runs this file as a script.

function(clgauge_embed_page target)
    find_file(CLGAUGE_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
              PATH_SUFFIXES share/javascript/chart.js share/nodejs/chart.js/dist CMAKE_FIND_ROOT_PATH_BOTH
              DOC "The browser build of Chart.js 3 or 4, for the HTML report's charts; OFF for none")
    set(chart "")
    if(CLGAUGE_CHART_JS AND EXISTS "${CLGAUGE_CHART_JS}")
        file(READ "${CLGAUGE_CHART_JS}" header LIMIT 1000)
        if(header MATCHES "Chart\\.js v[34]\\.")
            set(chart "${CLGAUGE_CHART_JS}")
        endif()
    endif()
    if(CLGAUGE_CHART_JS AND NOT chart)
        message(WARNING "${CLGAUGE_CHART_JS} is not Chart.js 3 or 4, so HTML reports will have no charts. "
                        "Set CLGAUGE_CHART_JS to its chart.umd.js, or to OFF.")
    elseif(NOT chart)
        message(STATUS "HTML reports will have no charts. Install libjs-chart.js, or set CLGAUGE_CHART_JS.")
    endif()

    cmake_path(SET folder NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src/report/page")
    file(GLOB parts CONFIGURE_DEPENDS "${folder}/*")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_page.cpp")
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-Dfolder=${folder}" "-Dchart=${chart}" "-Doutput=${output}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${parts} ${chart} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        COMMENT "Embedding the HTML report's page" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # an edit to the page rebuilds only this
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
    return()
endif()
cmake_policy(VERSION 3.21)

file(READ "${folder}/page.css" STYLE)

# The scripts only declare, so their order does not matter. page.html calls main().
set(SCRIPTS "")
file(GLOB scripts "${folder}/*.js")
foreach(script IN LISTS scripts)
    file(READ "${script}" text)
    string(APPEND SCRIPTS "${text}\n")
endforeach()

set(CHART_JS "")
if(chart)
    file(READ "${chart}" CHART_JS)
    string(REPLACE "</script" "<\\/script" CHART_JS "${CHART_JS}")
    string(REGEX REPLACE "\n//# sourceMappingURL=[^\n]*" "" CHART_JS "${CHART_JS}")
endif()

file(READ "${folder}/page.html" page)
string(FIND "${page}" "@DATA@" place)
string(SUBSTRING "${page}" 0 ${place} before)
string(SUBSTRING "${page}" ${place} -1 after)
set(DATA "")

# Bytes, since a string literal of this length is not portable.
set(code "// Made by cmake/page.cmake.\n#include <string_view>\n\nnamespace clgauge::detail {\n")
string(REPEAT "." 64 line)
foreach(half before after)
    string(CONFIGURE "${${half}}" text @ONLY)
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
    string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
    string(APPEND code "std::string_view page_${half}_data() {\n"
                       "static const unsigned char bytes[] = {\n${bytes}};\n"
                       "return {reinterpret_cast<const char*>(bytes), sizeof bytes};\n}\n")
endforeach()
file(WRITE "${output}" "${code}}\n")
