# add_folder(TARGET FOLDER [ALONE FILE...] [OPTIONS FLAG...])
#
# Adds the .cpp files of one folder to a target, and compiles them as one unit with the given flags. Most of the time that
# a small file takes goes into the same headers and templates as its neighbours', so this makes the build and the lint
# several times faster. The price is that a file's private names must differ from those of the other files in its folder.
#
# ALONE names the files that are compiled by themselves, such as one that holds a large header-only library.
#
# CMake's own UNITY_BUILD would write absolute paths, with which ccache serves no second clone. And clang's analyzer
# only looks into included sources if the unit is called UnifiedSource.
function(add_folder target folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ALONE;OPTIONS")
    cmake_path(ABSOLUTE_PATH folder NORMALIZE OUTPUT_VARIABLE path)
    file(GLOB together CONFIGURE_DEPENDS ${path}/*.cpp)
    set(sources "")
    foreach(name IN LISTS arg_ALONE)
        cmake_path(APPEND path ${name} OUTPUT_VARIABLE file)
        list(FILTER together EXCLUDE REGEX "/${name}$")
        list(APPEND sources ${file})
        set_property(SOURCE ${file} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endforeach()
    if(together)
        set(text "")
        foreach(file IN LISTS together)
            cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
            string(APPEND text "#include \"${file}\" // NOLINT(bugprone-suspicious-include)\n")
        endforeach()
        cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
        cmake_path(APPEND PROJECT_BINARY_DIR units ${name} UnifiedSource.cpp OUTPUT_VARIABLE unit)
        file(CONFIGURE OUTPUT ${unit} CONTENT "${text}")
        list(APPEND sources ${unit})
    endif()
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${arg_OPTIONS})
    # A precompiled header fits only the macros and the floating-point flags that it was made with.
    if(arg_OPTIONS MATCHES "(^|;)-f")
        set_property(SOURCE ${sources} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endif()
endfunction()

# Sets RESULT to the folders below FOLDER that hold .cpp files, itself included, relative to the current source folder.
function(find_folders result folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
    list(TRANSFORM files REPLACE "/[^/]*$" "")
    list(REMOVE_DUPLICATES files)
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# For code that runs once, or waits for its user. It compiles in half the time that -O2 takes.
set(quickToBuild $<$<CONFIG:Release>:-Og>)
# From GCC 13 on, -O2 turns these on, and a header that was precompiled with them fits no unit that lacks them.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-munroll-only-small-loops HAS_FLAGS_OF_O2)
if(HAS_FLAGS_OF_O2)
    list(APPEND quickToBuild -munroll-only-small-loops -mvzeroupper)
endif()
