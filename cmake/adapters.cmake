# clgauge::catch2 and clgauge::gtest, whose main is compiled against the user's own version of the framework.
function(clgauge_add_adapters source_dir)
    # Each framework is linked if the project has found or added it, before or after clgauge.
    foreach(adapter catch2 gtest)
        if(NOT TARGET clgauge::${adapter})
            add_library(clgauge::${adapter} INTERFACE IMPORTED ${ARGN})
            target_sources(clgauge::${adapter} INTERFACE ${source_dir}/${adapter}_main.cpp)
            target_link_libraries(clgauge::${adapter} INTERFACE clgauge::clgauge)
        endif()
    endforeach()
    target_link_libraries(clgauge::catch2 INTERFACE $<TARGET_NAME_IF_EXISTS:Catch2::Catch2>)
    target_link_libraries(clgauge::gtest INTERFACE $<TARGET_NAME_IF_EXISTS:GTest::gtest>)
endfunction()
