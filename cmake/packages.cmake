# The .deb and the tarball that cpack makes.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING) # it knows only this machine's libraries
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME clgauge-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The clgauge authors" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "The tool clgauge measures a program as it is. The library measures cases,
Catch2 and GoogleTest suites, and the regions of an application.")

# The tool's libraries are found by dpkg-shlibdeps. The rest is what a user's project compiles and links with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev | opencl-dev, opencl-clhpp-headers")
if(users_link_fmt)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfmt-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, libdw1, libxxhash0") # these two are opened if they are there
if(CLGAUGE_WITH_LTTNG)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "liblttng-ust-dev, lttng-tools")
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

include(CPack)
