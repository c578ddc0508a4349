# find_package(tileconf). pip also puts a copy of this file in <prefix>/share/cmake/tileconf, where CMake
# looks; either copy finds the command that it was installed with, and loads that command's functions.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(tileconf_FOUND FALSE)
  set(tileconf_NOT_FOUND_MESSAGE "tileconf needs CMake 3.21 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()
cmake_policy(VERSION 3.21...3.25)

# Records `command` if it runs and, unless `wanted_folder` is empty, belongs to that folder.
function(_tileconf_try_command command wanted_folder)
  get_property(folder GLOBAL PROPERTY _tileconf_folder)
  if(folder)
    return()
  endif()
  execute_process(
    COMMAND "${command}" cmake-dir
    RESULT_VARIABLE result OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT result EQUAL 0)
    return()
  endif()
  file(REAL_PATH "${folder}" folder)
  if(wanted_folder STREQUAL "" OR folder STREQUAL wanted_folder)
    set_property(GLOBAL PROPERTY _tileconf_command "${command}")
    set_property(GLOBAL PROPERTY _tileconf_folder "${folder}")
  endif()
endfunction()

function(_tileconf_find_command)
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" here)
  if(EXISTS "${here}/AddTables.cmake")
    set(wanted_folder "${here}")
    # From site-packages on POSIX and on Windows, from `pip install --target`, and from a checkout.
    set(prefixes ../../../../.. ../../../.. ../.. ../../.venv)
  else()
    set(wanted_folder "")
    set(prefixes ../../..)
  endif()
  foreach(prefix IN LISTS prefixes)
    foreach(program bin/tileconf Scripts/tileconf.exe)
      cmake_path(SET command NORMALIZE "${here}/${prefix}/${program}")
      _tileconf_try_command("${command}" "${wanted_folder}")
    endforeach()
  endforeach()
  find_program(_tileconf_on_path tileconf NO_CACHE)
  if(_tileconf_on_path AND NOT wanted_folder STREQUAL "")
    _tileconf_try_command("${_tileconf_on_path}" "${wanted_folder}")
  endif()
endfunction()

_tileconf_find_command()
get_property(_tileconf_folder GLOBAL PROPERTY _tileconf_folder)
if(_tileconf_folder)
  include("${_tileconf_folder}/AddTables.cmake")
else()
  set(tileconf_FOUND FALSE)
  string(CONCAT tileconf_NOT_FOUND_MESSAGE
    "No working `tileconf` command belongs to ${CMAKE_CURRENT_LIST_DIR}. "
    "Install it with pip, and put its environment on PATH or CMAKE_PREFIX_PATH.")
endif()
unset(_tileconf_folder)
