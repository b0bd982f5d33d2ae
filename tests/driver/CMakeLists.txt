add_library(mock_driver MODULE mock_driver.cpp)
# Its functions take plain integers for the driver's enums and handles, which UBSan would count as other types.
target_compile_options(mock_driver PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

# Whatever the core asks for and the mock does not define simply succeeds.
set(binder ${PROJECT_SOURCE_DIR}/core/gpu/driver.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${binder} mock_driver.cpp)
file(READ ${binder} binderText)
file(READ mock_driver.cpp mockText)
string(REGEX MATCHALL "\"cu[A-Za-z0-9_]+\"" quotedNames "${binderText}")
string(REPLACE "\"" "" names "${quotedNames}")
foreach(name IN LISTS names)
    if(NOT mockText MATCHES "int ${name}\\(")
        target_link_options(mock_driver PRIVATE "LINKER:--defsym=${name}=mockSucceeds")
    endif()
endforeach()
