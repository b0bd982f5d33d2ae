# What cmake --install puts where. docs/install.md describes it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(docs ${CMAKE_INSTALL_DATADIR}/doc/kernelpad)

install(TARGETS kpad)
install(DIRECTORY ../samples DESTINATION ${CMAKE_INSTALL_DATADIR}/kernelpad)
install(DIRECTORY ../docs DESTINATION ${docs})

include(cmake/copyright.cmake)
write_copyright(${CMAKE_CURRENT_BINARY_DIR}/copyright)
install(FILES ../README.md ../LICENSE ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${docs})

add_custom_command(
    OUTPUT kpad.1
    COMMAND ${CMAKE_COMMAND} -DKPAD=$<TARGET_FILE:kpad> -DVERSION=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/kpad_manual.cmake
    DEPENDS kpad cmake/kpad_manual.cmake man/kpad.1.in
    VERBATIM)
set(pages kpad.1)

if(KERNELPAD_GUI)
    install(TARGETS kernelpad)
    install(FILES desktop/kernelpad.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/kernelpad.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES ../resources/icons/kernelpad.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    set(VERSION ${PROJECT_VERSION})
    configure_file(man/kernelpad.1.in kernelpad.1 @ONLY)
    list(APPEND pages kernelpad.1)
endif()

foreach(page IN LISTS pages)
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${page})
    add_custom_command(OUTPUT ${path}.gz COMMAND gzip -9 --no-name --stdout ${path} > ${path}.gz DEPENDS ${path})
    list(APPEND compressedPages ${path}.gz)
endforeach()
add_custom_target(manual_pages ALL DEPENDS ${compressedPages})
install(FILES ${compressedPages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/kernelpad)
install(TARGETS kernelpad_library EXPORT kernelpad INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../core/api/kernelpad/kernelpad.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kernelpad)
install(EXPORT kernelpad NAMESPACE kernelpad:: FILE kernelpadConfig.cmake DESTINATION ${package})
write_basic_package_version_file(kernelpadConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelpadConfigVersion.cmake DESTINATION ${package})

include(cmake/cpack.cmake)
add_subdirectory(one_file)
