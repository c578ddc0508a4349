# tileconf_add_tables(<name> [TABLES <path>...] [OPTIONS <argument>...]
#                     [KERNELS <library>] [BUNDLE_SIZE <count> | SINGLE_FILES]
#                     [COMPILE_FAIL_TESTS [<file>...]])
#
# The package's one public function; docs/guides/integration.md describes it.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/CompileFailTests.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Generate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GpuTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KernelLibrary.cmake")

function(tileconf_add_tables name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SINGLE_FILES" "KERNELS;BUNDLE_SIZE" "TABLES;OPTIONS;COMPILE_FAIL_TESTS")
  if(name MATCHES "^(TABLES|OPTIONS|KERNELS|BUNDLE_SIZE|SINGLE_FILES|COMPILE_FAIL_TESTS)$")
    message(FATAL_ERROR "tileconf_add_tables: the name of the new target comes before ${name}")
  endif()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 unknown)
    message(FATAL_ERROR "tileconf_add_tables: unknown argument '${unknown}'; "
                        "expected TABLES, OPTIONS, KERNELS, BUNDLE_SIZE, SINGLE_FILES or COMPILE_FAIL_TESTS")
  endif()
  foreach(keyword TABLES KERNELS BUNDLE_SIZE)
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      message(FATAL_ERROR "tileconf_add_tables: ${keyword} needs a value")
    endif()
  endforeach()
  if(NOT DEFINED arg_TABLES)
    set(arg_TABLES configs)
  endif()

  # Whoever configures knows the machine's memory, so the variable overrides the call.
  if(NOT "${TILECONF_BUNDLE_SIZE}" STREQUAL "")
    set(arg_BUNDLE_SIZE "${TILECONF_BUNDLE_SIZE}")
  elseif(arg_SINGLE_FILES)
    set(arg_BUNDLE_SIZE 0)
  endif()
  if(DEFINED arg_BUNDLE_SIZE)
    list(APPEND arg_OPTIONS "--bundle-size=${arg_BUNDLE_SIZE}")
  endif()

  if(DEFINED arg_KERNELS)
    _tileconf_gpu_targets(gpu_targets)
    list(TRANSFORM gpu_targets PREPEND "--targets=" OUTPUT_VARIABLE narrowing)
    list(APPEND arg_OPTIONS ${narrowing})
  endif()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}_tileconf")
  _tileconf_generate("${out}" "${arg_TABLES}" "${arg_OPTIONS}")

  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${out}/include>")
  target_compile_features(${name} INTERFACE cxx_std_20)

  if(DEFINED arg_KERNELS)
    _tileconf_add_kernel_library(${arg_KERNELS} ${name} "${out}" "${gpu_targets}")
  endif()
  if(DEFINED arg_COMPILE_FAIL_TESTS OR "COMPILE_FAIL_TESTS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    _tileconf_add_compile_fail_tests(${name} "${out}" "${arg_COMPILE_FAIL_TESTS}")
  endif()
endfunction()
