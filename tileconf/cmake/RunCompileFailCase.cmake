# cmake -DCASE=file.cpp -DCOMPILER=g++ -DINCLUDE=gen/include "-DFLAGS=-Wall -Werror" -P RunCompileFailCase.cmake
#
# Succeeds only if the case compiles with -DLEGAL_TWIN, and without it fails with the text of its
# `// expect:` line.
cmake_minimum_required(VERSION 3.21...3.25)

function(fail reason compiler_output)
  message(NOTICE "${compiler_output}${CASE}: ${reason}") # NOTICE leaves the lines as they are.
  message(FATAL_ERROR "the compile-fail case did not pass")
endfunction()

macro(compile)
  execute_process(
    COMMAND "${COMPILER}" ${flags} -std=c++20 -fsyntax-only -fdiagnostics-color=never -fmessage-length=0
            "-I${INCLUDE}" ${ARGN} "${CASE}"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
endmacro()

file(READ "${CASE}" source)
if(NOT "\n${source}" MATCHES "\n// expect:[ \t]*([^\r\n]*[^ \t\r\n])")
  fail("has no line `// expect: TEXT`" "")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
separate_arguments(flags NATIVE_COMMAND "${FLAGS}")
# An echoed source line could hold the text although some other error occurred.
execute_process(COMMAND "${COMPILER}" ${flags} --version OUTPUT_VARIABLE version ERROR_QUIET)
if(version MATCHES "clang version")
  list(APPEND flags -fno-caret-diagnostics)
else()
  list(APPEND flags -fno-diagnostics-show-caret)
endif()

compile(-DLEGAL_TWIN)
if(NOT result MATCHES "^[0-9]+$")
  fail("${COMPILER} did not run to its end: ${result}" "${output}")
elseif(NOT result EQUAL 0)
  fail("its legal twin does not compile" "${output}")
endif()

compile()
if(result EQUAL 0)
  fail("compiles, but must fail with: ${expected}" "${output}")
elseif(NOT result EQUAL 1)
  fail("${COMPILER} did not run to its end: ${result}" "${output}")
endif()
string(REPLACE "${CASE}" "" diagnostics "${output}")
string(FIND "${diagnostics}" "${expected}" position)
if(position EQUAL -1)
  fail("fails, but not with: ${expected}" "${output}")
endif()
