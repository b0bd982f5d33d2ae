cmake_minimum_required(VERSION 3.22)
project(Kernelpad VERSION 0.2.0 LANGUAGES CXX)

option(KERNELPAD_GUI "Build the desktop program, which needs Qt 6 and QScintilla" ON)
option(KERNELPAD_TESTS "Build the tests, which need GoogleTest" ON)
option(KERNELPAD_FUZZ "Build the fuzzers, which need clang" OFF)
option(KERNELPAD_WERROR "Treat compiler warnings as errors" OFF)
set(KERNELPAD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Without this, position-independent code may not inline its own functions.
add_compile_options(-fno-semantic-interposition)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Designated initialisers leave fields at their defaults on purpose. GCC 12's -Wrestrict misfires inside std::string.
# -Wsubobject-linkage takes the sources of a folder's unit for headers.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-subobject-linkage>")
if(KERNELPAD_WERROR)
    add_compile_options(-Werror)
endif()
if(KERNELPAD_SANITIZE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O1")
    add_compile_options(-fsanitize=${KERNELPAD_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${KERNELPAD_SANITIZE})
endif()

include(packaging/cmake/folders.cmake)
add_subdirectory(core)
add_subdirectory(app/cli)
if(KERNELPAD_GUI)
    add_subdirectory(app/gui)
endif()
add_subdirectory(packaging)
if(KERNELPAD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
