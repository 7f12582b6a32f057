# The engine alone, as Botwright::fsm, for any platform with a C11 compiler: see docs/embedding.md.
cmake_minimum_required(VERSION 3.16...3.25)
project(Botwright LANGUAGES C)

get_filename_component(root "${PROJECT_SOURCE_DIR}" DIRECTORY)
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

# Emscripten has pthreads' functions even where no thread can start.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads QUIET)
if(CMAKE_USE_PTHREADS_INIT AND (NOT EMSCRIPTEN OR CMAKE_C_FLAGS MATCHES "-pthread"))
    set(has_pthreads ON)
else()
    set(has_pthreads OFF)
endif()

option(BOTWRIGHT_THREADS "Let a crowd share its step among threads" ${has_pthreads})
option(BOTWRIGHT_VECTORS "Use GCC's and Clang's vectors and hints, and SSE2 and AVX2" ON)
option(BOTWRIGHT_INSTALL "Install the library, its headers and its CMake package" ${is_top_level})

# Sets `variable` to the number that a header defines as `macro`.
function(botwright_read_number variable header macro)
    file(READ "${root}/${header}" text)
    string(REGEX MATCH "#define ${macro} \"?([0-9.]+)" found "${text}")
    set(${variable} ${CMAKE_MATCH_1} PARENT_SCOPE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${header}")
endfunction()
botwright_read_number(version lab/common/version.h BOTWRIGHT_VERSION)
botwright_read_number(soversion bot/include/botwright/bot/definition.h BOT_INTERFACE_VERSION)

file(GLOB sources CONFIGURE_DEPENDS base/*.[ch] machine/*.[ch] builder/*.[ch] exec/*.[ch] crowd/*.[ch])
add_library(botwright-fsm ${sources})
add_library(Botwright::fsm ALIAS botwright-fsm)
set_target_properties(botwright-fsm PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF EXPORT_NAME fsm SOVERSION ${soversion} DEFINE_SYMBOL FSM_BUILDING_DLL)
target_include_directories(botwright-fsm
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE "${root}")

include(cmake/private_names.cmake)
botwright_prefix_private_names(botwright-fsm fsm_private_ ${sources})

# A machine must choose alike on every processor, whatever a game's own flags allow the compiler.
if(MSVC)
    target_compile_options(botwright-fsm PRIVATE /fp:precise)
    target_compile_definitions(botwright-fsm PRIVATE _CRT_SECURE_NO_WARNINGS)
else()
    target_compile_options(botwright-fsm PRIVATE -fno-fast-math -ffp-contract=off)
endif()

if(UNIX)
    target_compile_definitions(botwright-fsm PRIVATE _XOPEN_SOURCE=700) # for uselocale()
endif()
if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(botwright-fsm INTERFACE FSM_USING_DLL)
endif()
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE) # A game is often a plug-in itself.
    set_target_properties(botwright-fsm PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
if(NOT BOTWRIGHT_VECTORS)
    target_compile_definitions(botwright-fsm PRIVATE FSM_PLAIN_C)
endif()

if(NOT BOTWRIGHT_THREADS)
    target_compile_definitions(botwright-fsm PRIVATE FSM_NO_THREADS)
elseif(has_pthreads)
    target_link_libraries(botwright-fsm PRIVATE Threads::Threads)
else()
    message(FATAL_ERROR "BOTWRIGHT_THREADS is on, but there are no pthreads. "
        "Turn it off; or for Emscripten, add -pthread to CMAKE_C_FLAGS.")
endif()

if(BOTWRIGHT_INSTALL)
    include(cmake/install.cmake)
endif()
