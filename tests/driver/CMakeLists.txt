# Four builds of one driver, each in the folder that OCL_ICD_VENDORS or LD_LIBRARY_PATH is then set to:
# `icd` and `xrt_icd` sit behind a loader; `mali` and `xrt` are libOpenCL themselves.
foreach(kind icd xrt_icd mali xrt)
    set(target test_driver_${kind})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${kind})
    add_library(${target} SHARED dispatch.cpp extensions.cpp memory.cpp platform.cpp queues.cpp)
    clgauge_internal_code(${target})
    clgauge_join_sources(${target})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} VISIBILITY_INLINES_HIDDEN ON
                                               CXX_VISIBILITY_PRESET hidden)
    if(kind MATCHES xrt)
        target_compile_definitions(${target} PRIVATE TEST_DRIVER_XRT)
    endif()
    if(kind MATCHES icd)
        target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
        file(GENERATE OUTPUT ${folder}/test.icd CONTENT "$<TARGET_FILE:${target}>\n")
    else()
        target_compile_definitions(${target} PRIVATE TEST_DRIVER_WITHOUT_LOADER)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1)
    endif()
endforeach()

add_library(test_nvml SHARED nvml.cpp)
clgauge_internal_code(test_nvml)
set_target_properties(test_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)
