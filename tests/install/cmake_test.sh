# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The engine in a CMake project. `make test-platforms` has the other platforms.

test_cmake_builds_the_engine_both_ways_and_plain_c_plays_alike() {
    BUILD_TYPE=None bash "$checkout/tests/platforms/run.sh" . plain
}

test_a_cpp_project_finds_the_installed_engine_unless_it_is_too_old() {
    cat >CMakeLists.txt <<'FILE'
cmake_minimum_required(VERSION 3.16)
project(game CXX)
find_package(Botwright ${WANTED} REQUIRED)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE Botwright::fsm)
FILE
    printf '%s\n' '#include <botwright/fsm.h>' 'int main() { return !fsm_is_image("FSMB", 4); }' >game.cpp
    cmake -B out -DWANTED=0.1
    cmake --build out
    out/game
    fails_with 'compatible with requested version "99"' cmake -B out -DWANTED=99
}
