set(checks prefix outside_project)
if(KERNELPAD_GUI AND DPKG_SHLIBDEPS)
    list(APPEND checks deb_and_single_file)
endif()
if(TARGET launcher)
    set_target_properties(launcher PROPERTIES EXCLUDE_FROM_ALL OFF)
    list(APPEND checks one_file)
endif()
foreach(check IN LISTS checks)
    add_test(NAME Packaging.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${check} ${PROJECT_BINARY_DIR})
    # Each installs, which writes a manifest into the build folder.
    set_tests_properties(Packaging.${check} PROPERTIES TIMEOUT 300 RESOURCE_LOCK install
                                                       ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()

# Never built here: it gives the linter the flags of this source.
add_executable(outside EXCLUDE_FROM_ALL outside/main.cpp)
target_link_libraries(outside PRIVATE kernelpad::core)
