# The two libraries of the one file that conda-forge does not have ready. packaging/download builds this project.
cmake_minimum_required(VERSION 3.22)
project(KernelpadParts LANGUAGES CXX)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# QScintilla, with only the two of its hundred lexers that the editor uses, and without printing.
find_package(Qt6 REQUIRED COMPONENTS Widgets)
file(READ ${QSCINTILLA}/scintilla/src/Catalogue.cpp catalogue)
string(REGEX REPLACE "\n\tLINK_LEXER\\(lm(CPP|Python)\\)" "\n LINK_LEXER(lm\\1)" catalogue "${catalogue}")
string(REGEX REPLACE "\n\tLINK_LEXER\\([A-Za-z0-9_]+\\);" "" catalogue "${catalogue}")
file(CONFIGURE OUTPUT Catalogue.cpp CONTENT "${catalogue}" @ONLY)
file(GLOB sources ${QSCINTILLA}/src/*.cpp ${QSCINTILLA}/src/*.h ${QSCINTILLA}/src/Qsci/*.h
     ${QSCINTILLA}/scintilla/src/*.cpp ${QSCINTILLA}/scintilla/lexlib/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(qscilexer[a-z0-9]+|qsciprinter|Catalogue|MacPasteboardMime)\\.[a-z]+$")
foreach(language IN ITEMS cpp python)
    list(APPEND sources ${QSCINTILLA}/src/qscilexer${language}.cpp ${QSCINTILLA}/src/Qsci/qscilexer${language}.h)
endforeach()
add_library(qscintilla STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/Catalogue.cpp
            ${QSCINTILLA}/scintilla/lexers/LexCPP.cpp ${QSCINTILLA}/scintilla/lexers/LexPython.cpp)
set_target_properties(qscintilla PROPERTIES AUTOMOC ON)
target_include_directories(qscintilla PRIVATE ${QSCINTILLA}/src ${QSCINTILLA}/scintilla/include
                           ${QSCINTILLA}/scintilla/lexlib ${QSCINTILLA}/scintilla/src)
target_compile_definitions(qscintilla PRIVATE SCINTILLA_QT SCI_LEXER INCLUDE_DEPRECATED_FEATURES)
target_compile_options(qscintilla PRIVATE -w)
target_link_libraries(qscintilla PRIVATE Qt6::Widgets)

# LLVM for this kind of processor alone, with the functions that the simulator names. That is a third of the whole.
set(user ${CMAKE_CURRENT_SOURCE_DIR}/../../../core/sim/jit/llvm.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${user})
file(READ ${user} text)
string(REGEX MATCHALL "\"LLVM[A-Za-z]+\"" functions "${text}")
list(TRANSFORM functions REPLACE "\"" "")
list(APPEND functions LLVMLinkInMCJIT LLVMInitializeX86TargetInfo LLVMInitializeX86Target LLVMInitializeX86TargetMC
     LLVMInitializeX86AsmPrinter)
file(CONFIGURE OUTPUT llvm.map CONTENT "{ global: @functions@; local: *; };\n" @ONLY)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
list(TRANSFORM functions PREPEND LINKER:--require-defined=)
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles mcjit irreader passes native
                OUTPUT_VARIABLE archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE ".a /" ".a;/" archives "${archives}")
add_library(kernelpad_llvm MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(kernelpad_llvm PRIVATE ${archives} -l:libz.a -l:libzstd.a rt dl pthread)
# It needs nothing but glibc, so it does not matter which libraries NVIDIA's have loaded before it.
target_link_options(kernelpad_llvm PRIVATE ${functions} -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/llvm.map,--gc-sections,--no-undefined)

add_custom_target(one_file_parts DEPENDS qscintilla kernelpad_llvm)
