find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
# QScintilla has no CMake package.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)

# AUTOMOC looks through the headers.
file(GLOB headers CONFIGURE_DEPENDS */*.h)
add_library(kernelpad_gui STATIC ${headers})
find_folders(folders *)
foreach(folder IN LISTS folders)
    add_folder(kernelpad_gui ${folder})
endforeach()
set_target_properties(kernelpad_gui PROPERTIES AUTOMOC ON)
target_include_directories(kernelpad_gui PUBLIC .)
target_include_directories(kernelpad_gui SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(kernelpad_gui PUBLIC kernelpad_core Qt6::Widgets ${QSCINTILLA_LIBRARY} PRIVATE Qt6::Svg)
target_compile_options(kernelpad_gui PRIVATE ${quickToBuild})
target_precompile_headers(kernelpad_gui PRIVATE <QApplication> <QBoxLayout> <QComboBox> <QKeyEvent> <QLabel> <QLineEdit>
                          <QMenu> <QTimer> <QToolButton> <condition_variable> <filesystem> <thread>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(kernelpad_gui appearance PREFIX / BASE ${resources} FILES ${icons} ${resources}/themes/window.qss
                 ${resources}/editor/builtins.txt)
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(kernelpad_gui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

add_executable(kernelpad main.cpp)
target_link_libraries(kernelpad PRIVATE kernelpad_gui)
add_dependencies(kernelpad kpad)
