find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)

add_executable(window_benchmark window_benchmark.cpp)
target_link_libraries(window_benchmark PRIVATE kernelpad_gui Qt6::Test)
add_dependencies(window_benchmark kpad)
