find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE toml++/toml.h REQUIRED)
find_path(FMT_INCLUDE fmt/core.h REQUIRED)
find_path(STB_INCLUDE stb/stb_image.h REQUIRED)
find_path(EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
find_library(SECCOMP_LIBRARY NAMES libseccomp.a seccomp REQUIRED)
find_library(GIF_LIBRARY NAMES libgif.a gif REQUIRED)
find_file(PLOT_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
          truetype REQUIRED)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/resources/*
     ${PROJECT_SOURCE_DIR}/samples/*)
list(FILTER embedded EXCLUDE REGEX "^resources/(editor|icons|themes)/")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embeddedPaths)
list(JOIN embedded "|" embeddedList)
set(embedScript ${PROJECT_SOURCE_DIR}/packaging/cmake/embed_resources.cmake)
add_custom_command(
    OUTPUT embedded_resources.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=embedded_resources.cpp -DFILES=${embeddedList}
            -P ${embedScript}
    DEPENDS ${embeddedPaths} ${embedScript}
    COMMENT "Embedding resources and samples"
    VERBATIM)

file(GLOB_RECURSE exchanged CONFIGURE_DEPENDS *.h worker/*.cpp)
set(versionScript ${PROJECT_SOURCE_DIR}/packaging/cmake/protocol_version.cmake)
add_custom_command(
    OUTPUT protocol_version.cpp
    COMMAND ${CMAKE_COMMAND} -DCORE=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=protocol_version.cpp -P ${versionScript}
    DEPENDS ${exchanged} ${PROJECT_SOURCE_DIR}/resources/cudart/wire.h ${versionScript}
    COMMENT "Deriving the version of the worker's protocol"
    VERBATIM)

add_library(kernelpad_core STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded_resources.cpp
                                  ${CMAKE_CURRENT_BINARY_DIR}/protocol_version.cpp)
target_include_directories(kernelpad_core PUBLIC .)
target_include_directories(kernelpad_core SYSTEM PUBLIC ${FMT_INCLUDE} PRIVATE ${TOMLPLUSPLUS_INCLUDE} ${STB_INCLUDE})
target_compile_definitions(kernelpad_core PUBLIC KERNELPAD_VERSION="${PROJECT_VERSION}")
# Header-only and static libraries alone, so that kpad can be copied to a machine that has nothing but glibc.
target_link_libraries(kernelpad_core PUBLIC Threads::Threads nlohmann_json::nlohmann_json
                                            ${CMAKE_DL_LIBS} PRIVATE ${GIF_LIBRARY} ${SECCOMP_LIBRARY})

target_precompile_headers(kernelpad_core PRIVATE <algorithm> <atomic> <chrono> <cmath> <condition_variable> <deque>
                          <filesystem> <fmt/core.h> <functional> <map> <memory> <numeric> <optional> <ranges> <set> <span>
                          <stop_token> <thread> <unordered_map> <variant> <vector>)

# A folder uses only those before it in this list; tests/core/layering_test.cpp holds it to that.
set(layers platform model syntax expression formats ptx compile inspect explain device plan perf sim gpu doctor host run
           experiments infer share paste worker)

# The folders that loop over cells, instructions or calls are optimised in full.
set(hot "^(platform|model|expression|formats/data|ptx|inspect|device|perf|sim|gpu|host/(library|order|runtime)|run)(/|$)")
# The simulator must round exactly as it is told: no fusing, and no folding that assumes the nearest rounding.
set(options_sim/instructions -ffp-contract=off -frounding-math)
set(options_sim/vector -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math)
# At -O2, GCC leaves the loops over a batch of cells unvectorised.
set(options_expression -O3)
set(options_run -O3)
set(options_host/library -isystem ${EIGEN_INCLUDE} -DEIGEN_MPL2_ONLY)
if(KERNELPAD_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # That check reads the bytes before a called function, and the simulator's machine code has none.
    list(APPEND options_sim -fno-sanitize=function)
    list(APPEND options_sim/jit -fno-sanitize=function)
endif()
# These choose their own instruction sets, or hold a header-only library.
set(alone_sim/vector avx2.cpp avx512.cpp portable.cpp)
set(alone_platform format.cpp)
set(alone_formats/data image.cpp)
set(alone_inspect canvas.cpp)
set(alone_host/library matrix.cpp fourier.cpp)
set(alone_worker encoding.cpp)
if(KERNELPAD_SANITIZE MATCHES undefined)
    # On a damaged picture, stb's sums wrap and it copies 0 bytes from null. Its accesses are still checked.
    set_source_files_properties(formats/data/image.cpp PROPERTIES COMPILE_OPTIONS
                                -fno-sanitize=signed-integer-overflow,shift,nonnull-attribute)
endif()
set_source_files_properties(inspect/canvas.cpp PROPERTIES COMPILE_DEFINITIONS KERNELPAD_FONT="${PLOT_FONT}")

foreach(layer IN LISTS layers)
    find_folders(folders ${layer})
    foreach(folder IN LISTS folders)
        set(options ${options_${folder}})
        if(NOT folder MATCHES ${hot})
            list(APPEND options ${quickToBuild})
        endif()
        # Only what parses tells the fuzzers of its coverage, which would slow the simulator many times over.
        if(KERNELPAD_FUZZ AND layer MATCHES "^(syntax|expression|formats|ptx|compile|host|infer|paste|worker)$")
            list(APPEND options -fsanitize=fuzzer-no-link)
        endif()
        add_folder(kernelpad_core ${folder} ALONE ${alone_${folder}} OPTIONS ${options})
    endforeach()
endforeach()
add_subdirectory(api)
set(KERNELPAD_LAYERS ${layers} api PARENT_SCOPE)
