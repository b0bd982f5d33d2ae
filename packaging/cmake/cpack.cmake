# The target "package" writes a .deb, or a .tar.gz where Debian's tools are missing, and kpad as a single file.
set(KERNELPAD_MAINTAINER "Kernelpad contributors" CACHE STRING "The package's maintainer, as Name <address>")

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    set(CPACK_GENERATOR DEB)
else()
    set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME kernelpad)
set(CPACK_PACKAGE_CONTACT ${KERNELPAD_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "playground for CUDA kernels, with or without a GPU")
set(CPACK_PACKAGE_DESCRIPTION
"Write a kernel, set its launch, run it and look at the buffers. Kernels run
on an NVIDIA GPU or on Kernelpad's own simulator. Overruns, races and
uninitialised reads are reported with their line, thread and element.

Kernels are compiled with NVIDIA's NVRTC, and whole programs with its nvcc.
Neither is included: Kernelpad takes them from a CUDA toolkit, or offers to
fetch them through pip.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
# Naming the one component keeps CPack from overwriting the install_manifest.txt of a real installation.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/single_file.cmake)
set(CPACK_KPAD_FILE_NAME kpad-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# nvcc needs g++, pip fetches the compilers, and ssh reaches a remote GPU.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, python3-pip, openssh-client")
if(KERNELPAD_GUI)
    # Qt opens its plug-ins at run time, so dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, libllvm19 | libllvm18 | libllvm16 | libllvm15")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)
endif()
include(CPack)
