# A static library of the generated HIP kernels, each compiled for its own GPU alone.

include(CheckSourceCompiles)

function(_tileconf_add_kernel_library library headers out gpu_targets)
  include("${out}/sources.cmake")
  list(TRANSFORM gpu_targets REPLACE ":.*" "" OUTPUT_VARIABLE processors)
  list(REMOVE_DUPLICATES processors)
  set(without_rows "${processors}")
  list(REMOVE_ITEM without_rows "" ${TILECONF_TARGETS})
  if(without_rows)
    list(JOIN without_rows ", " names)
    message(FATAL_ERROR "tileconf: the tables of '${headers}' have no row for ${names}; "
                        "add one, or build without that target")
  endif()

  if(CMAKE_HIP_COMPILER_LOADED)
    set(language HIP)
  else()
    set(language CXX)
  endif()
  list(GET processors 0 any_processor)
  _tileconf_kernel_options(options ${language} ${any_processor})

  add_library(${library} STATIC)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE ${language} HIP_ARCHITECTURES "${gpu_targets}")
  target_compile_options(${library} PRIVATE ${options})
  # Not hip::device, which would compile every kernel for every target.
  target_link_libraries(${library} PUBLIC ${headers} $<TARGET_NAME_IF_EXISTS:hip::host>)

  foreach(processor IN LISTS processors)
    list(TRANSFORM TILECONF_KERNELS_${processor} PREPEND "${out}/" OUTPUT_VARIABLE sources)
    set(variants "${gpu_targets}")
    list(FILTER variants INCLUDE REGEX "^${processor}(:|$)")
    _tileconf_add_kernel_objects(${library} ${processor} ${language} "${sources}" "${variants}")
  endforeach()
endfunction()

# Options on each source would be simpler, but then Make recompiles all of them whenever one is added.
function(_tileconf_add_kernel_objects library processor language sources variants)
  set(objects ${library}_${processor})
  add_library(${objects} OBJECT ${sources})
  set_source_files_properties(${sources} PROPERTIES LANGUAGE ${language})
  # What the project sets on the library, or on its whole folder, arrives through the library.
  set_target_properties(${objects} PROPERTIES
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>"
    COMPILE_OPTIONS "$<FILTER:$<TARGET_PROPERTY:${library},COMPILE_OPTIONS>,EXCLUDE,--offload-arch=>"
    LINK_LIBRARIES ""
    EXCLUDE_FROM_ALL ON
    POSITION_INDEPENDENT_CODE ON
    CXX_SCAN_FOR_MODULES OFF
    UNITY_BUILD OFF) # Each file sets CK's macros before it includes CK.
  target_include_directories(${objects} SYSTEM PRIVATE "$<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>")
  string(TOLOWER ${language}_std_20 standard)
  target_compile_features(${objects} PRIVATE ${standard})
  if(language STREQUAL "HIP")
    set_target_properties(${objects} PROPERTIES HIP_ARCHITECTURES "${variants}")
  else()
    list(TRANSFORM variants PREPEND "--offload-arch=")
    target_compile_options(${objects} PRIVATE -xhip ${variants})
  endif()
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

# The code generation options of CK's own build, less those that this compiler lacks.
function(_tileconf_kernel_options result language processor)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  set(probe "#ifndef __HIP__\n#error not compiled as HIP\n#endif\n")
  set(as_hip "")
  if(language STREQUAL "CXX")
    set(as_hip "-xhip --offload-arch=${processor}")
    set(CMAKE_REQUIRED_FLAGS "${as_hip}")
    check_source_compiles(CXX "${probe}" _tileconf_CXX_compiles_hip)
    if(NOT _tileconf_CXX_compiles_hip)
      unset(_tileconf_CXX_compiles_hip CACHE)
      message(FATAL_ERROR "tileconf: ${CMAKE_CXX_COMPILER} cannot compile HIP for ${processor}; enable CMake's "
                          "HIP language, or set CMAKE_CXX_COMPILER to hipcc or amdclang++")
    endif()
  endif()

  set(options -O3) # In every build type: CK counts on inlining to keep its tiles in registers.
  # Not CK's -amdgpu-early-inline-all and -amdgpu-function-calls, with which clang 22 takes several times as long.
  foreach(option "-fno-offload-uniform-block" "-mllvm --lsr-drop-solution=1" "-mllvm -enable-post-misched=0")
    string(MAKE_C_IDENTIFIER "_tileconf_${language}_takes${option}" accepted)
    set(CMAKE_REQUIRED_FLAGS "${as_hip} ${option}")
    check_source_compiles(${language} "${probe}" ${accepted})
    if(${accepted})
      list(APPEND options "SHELL:${option}")
    endif()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()
