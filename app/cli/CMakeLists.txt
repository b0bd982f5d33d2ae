find_package(CLI11 REQUIRED)

add_executable(kpad)
add_folder(kpad . ALONE arguments.cpp OPTIONS ${quickToBuild})
target_link_libraries(kpad PRIVATE kernelpad_core CLI11::CLI11)
# So that kpad can be copied to a machine that has nothing but glibc. The sanitizers need the shared libraries.
if(NOT KERNELPAD_SANITIZE)
    target_link_options(kpad PRIVATE -static-libstdc++ -static-libgcc)
endif()
# CLI11 is slow to optimise, and runs once.
set_property(SOURCE arguments.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
