# A project that knows only the installed package.
cmake_minimum_required(VERSION 3.16)
project(Outside LANGUAGES CXX)

find_package(kernelpad 0.2 REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE kernelpad::core)
