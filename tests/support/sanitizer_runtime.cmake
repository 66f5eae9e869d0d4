# The sanitized library is preloaded into programs that are not, such as the shell, so it must find its runtime itself.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir OUTPUT_VARIABLE CMAKE_BUILD_RPATH
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# An exec after vfork never returns, and would leave its frames' guards on the parent's stack. So they live elsewhere.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
    set(guards_off_the_stack -fsanitize-address-use-after-return=always "SHELL:-mllvm -asan-instrument-dynamic-allocas=0")
    add_compile_options("$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,clgauge_preload>:${guards_off_the_stack}>")
endif()
