find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Test)

add_executable(gui_tests)
add_folder(gui_tests .)
target_include_directories(gui_tests PRIVATE ..)
# The tests wait for workers and compute nothing, and they build in half the time without the optimiser.
target_compile_options(gui_tests PRIVATE -O0)
target_link_libraries(gui_tests PRIVATE kernelpad_gui Qt6::Svg Qt6::Test GTest::gtest)
target_compile_definitions(gui_tests PRIVATE KERNELPAD_PATH="$<TARGET_FILE:kernelpad>"
                           MOCK_DRIVER_PATH="$<TARGET_FILE:mock_driver>" KERNELPAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(gui_tests kpad kernelpad mock_driver)
gtest_discover_tests(gui_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT 300 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

# Once more in German, where the C library and Qt write and read numbers with a decimal comma.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
add_custom_command(OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8)
target_sources(gui_tests PRIVATE ${locales}/de_DE.UTF-8/LC_NUMERIC)
add_test(NAME WindowInGerman COMMAND gui_tests --gtest_filter=-Soak*)
set_tests_properties(WindowInGerman PROPERTIES TIMEOUT 1800 COST 1000 ENVIRONMENT
                     "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;LOCPATH=${locales};LC_ALL=de_DE.UTF-8")
