cmake_minimum_required(VERSION 3.21)
project(pick_tile CXX)
enable_testing()

find_package(tileconf 0.1 REQUIRED)
tileconf_add_tables(tiles TABLES configs COMPILE_FAIL_TESTS)

add_executable(pick_tile main.cpp)
target_link_libraries(pick_tile PRIVATE tiles)
