#!/bin/sh
# Prints a file that find_package(Botwright) reads after `make install`, which needs no CMake.
# fsm/CMakeLists.txt installs a package of its own, with the same target.
#
#     cmake_package.sh config INCLUDEDIR       relative to the libraries' folder
#     cmake_package.sh version VERSION
set -eu

config() {
    cat <<FILE
# Gives Botwright::fsm, the state machine engine, as a static library.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET Botwright::fsm)
    get_filename_component(_botwright_libdir "\${CMAKE_CURRENT_LIST_DIR}" REALPATH)
    get_filename_component(_botwright_libdir "\${_botwright_libdir}/../.." ABSOLUTE)
    add_library(Botwright::fsm STATIC IMPORTED)
    set_target_properties(Botwright::fsm PROPERTIES
        IMPORTED_LOCATION "\${_botwright_libdir}/libbotwright-fsm.a"
        INTERFACE_INCLUDE_DIRECTORIES "\${_botwright_libdir}/$1"
        INTERFACE_LINK_LIBRARIES Threads::Threads)
    unset(_botwright_libdir)
endif()
FILE
}

version() {
    cat <<FILE
set(PACKAGE_VERSION ${1%%[!0-9.]*})
if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
    set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
    set(PACKAGE_VERSION_EXACT TRUE)
endif()
FILE
}

"$@"
