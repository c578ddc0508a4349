# A project that was written against release 0.1. Nothing in this folder changes, except that hip/ may grow.
cmake_minimum_required(VERSION 3.21)
project(released CXX)
enable_testing()

find_package(tileconf 0.1 REQUIRED)
tileconf_add_tables(tiles TABLES .. OPTIONS --strict COMPILE_FAIL_TESTS no_such_layout.cpp)

add_executable(lookups lookups.cpp)
target_link_libraries(lookups PRIVATE tiles)
add_test(NAME lookups COMMAND lookups)

# The launch headers need HIP's declarations, and nothing else until they are linked.
add_library(launches OBJECT launches.cpp)
target_include_directories(launches PRIVATE .)
target_link_libraries(launches PRIVATE tiles)

# A project may also read the lists itself.
set(out "${CMAKE_CURRENT_BINARY_DIR}/tiles_tileconf")
include("${out}/sources.cmake")
if(NOT gfx942 IN_LIST TILECONF_TARGETS OR NOT TILECONF_KERNELS_gfx942 OR NOT TILECONF_COMPILE_FAIL_CASES)
  message(FATAL_ERROR "sources.cmake has lost a list")
endif()
foreach(file IN LISTS TILECONF_KERNELS_gfx942 TILECONF_COMPILE_FAIL_CASES)
  if(NOT EXISTS "${out}/${file}")
    message(FATAL_ERROR "sources.cmake lists ${file}, which does not exist")
  endif()
endforeach()
