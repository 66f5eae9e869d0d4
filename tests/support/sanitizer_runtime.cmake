# The sanitized library is preloaded into programs that are not, such as the shell, so it must find its runtime itself.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir OUTPUT_VARIABLE CMAKE_BUILD_RPATH
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_link_options($<$<LINK_LANGUAGE:CXX>:-Wno-unused-command-line-argument>)
