# cmake -P CompileBundle.cmake -- COMPILER ARGUMENT...
#
# Runs the compiler. If it fails or is killed, says which kernels the bundle holds and how to make it smaller.

cmake_policy(VERSION 3.21...3.25)

# Each argument is quoted by itself: a list would split those that hold a semicolon.
set(arguments "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(place RANGE 4 ${last})
  string(APPEND arguments " \"\${CMAKE_ARGV${place}}\"")
  if(CMAKE_ARGV${place} MATCHES "\\.hip$")
    set(bundle "${CMAKE_ARGV${place}}")
  endif()
endforeach()
cmake_language(EVAL CODE "execute_process(COMMAND ${arguments} RESULT_VARIABLE result)")

if(NOT result EQUAL 0)
  file(STRINGS "${bundle}" names REGEX "^// [^ ]+$")
  list(LENGTH names count)
  list(TRANSFORM names REPLACE "^// " "\n    ")
  list(JOIN names "" names)
  math(EXPR half "${count} / 2")
  message(NOTICE "tileconf: the compiler failed (${result}) on ${bundle}, which holds:${names}\n"
                 "If it ran out of memory, allow each job 2 GB, or configure with -DTILECONF_BUNDLE_SIZE=${half}; "
                 "0 compiles single files. `tileconf verify` finds a kernel that is at fault.")
  message(FATAL_ERROR "tileconf: a bundle did not compile")
endif()
