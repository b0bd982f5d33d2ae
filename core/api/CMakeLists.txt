# Shared, so that an outside project needs none of what the core is built from.
add_library(kernelpad_library SHARED playground.cpp result.cpp)
add_library(kernelpad::core ALIAS kernelpad_library)
set_target_properties(kernelpad_library PROPERTIES OUTPUT_NAME kernelpad EXPORT_NAME core VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
target_include_directories(kernelpad_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(kernelpad_library INTERFACE cxx_std_17)
target_link_libraries(kernelpad_library PRIVATE kernelpad_core)
target_link_options(kernelpad_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
