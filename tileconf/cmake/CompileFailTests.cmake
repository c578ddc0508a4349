# One CTest test for each generated compile-fail case, and for each of the project's own.

function(_tileconf_add_compile_fail_tests name out own_cases)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    message(FATAL_ERROR "tileconf: COMPILE_FAIL_TESTS needs the CXX language, with GCC or Clang")
  endif()
  include("${out}/sources.cmake")
  list(TRANSFORM TILECONF_COMPILE_FAIL_CASES PREPEND "${out}/" OUTPUT_VARIABLE generated_cases)
  foreach(case IN LISTS generated_cases own_cases)
    cmake_path(ABSOLUTE_PATH case NORMALIZE)
    cmake_path(GET case STEM LAST_ONLY stem)
    add_test(NAME "${name}.${stem}" COMMAND "${CMAKE_COMMAND}"
      "-DCASE=${case}"
      "-DCOMPILER=${CMAKE_CXX_COMPILER}"
      "-DFLAGS=${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}"
      "-DINCLUDE=${out}/include"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunCompileFailCase.cmake")
    set_tests_properties("${name}.${stem}" PROPERTIES LABELS compile_fail)
  endforeach()
endfunction()
