# Runs the cases in this folder, and those generated from the shipped tables, under CTest.
cmake_minimum_required(VERSION 3.21)
project(tileconf_compile_fail CXX)
enable_testing()

string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra -Werror -fno-exceptions")

find_package(tileconf REQUIRED PATHS "${CMAKE_CURRENT_SOURCE_DIR}/../tileconf/cmake" NO_DEFAULT_PATH)

string(REGEX REPLACE "([[*?])" "[\\1]" literal_folder "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB cases CONFIGURE_DEPENDS "${literal_folder}/*.cpp")
tileconf_add_tables(shipped TABLES ../configs COMPILE_FAIL_TESTS ${cases})
