# A game's project, which takes the engine from ENGINE_FOLDER, or else from an installation.
cmake_minimum_required(VERSION 3.16)
project(probe C)

if(ENGINE_FOLDER)
    add_subdirectory("${ENGINE_FOLDER}" botwright)
else()
    find_package(Botwright 0.2 REQUIRED)
endif()

add_executable(probe main.c sentry.c play.c crowds.c layouts.c)
set_target_properties(probe PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(probe PRIVATE Botwright::fsm)
