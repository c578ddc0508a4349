# A static library of the generated HIP kernels, each compiled for its own GPU alone.

include("${CMAKE_CURRENT_LIST_DIR}/KernelFlags.cmake")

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
  _tileconf_require_hip(${language} ${any_processor})

  add_library(${library} STATIC)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE ${language} HIP_ARCHITECTURES "${gpu_targets}")
  # Not hip::device, which would compile every kernel for every target.
  target_link_libraries(${library} PUBLIC ${headers} $<TARGET_NAME_IF_EXISTS:hip::host>)

  foreach(processor IN LISTS processors)
    set(variants "${gpu_targets}")
    list(FILTER variants INCLUDE REGEX "^${processor}(:|$)")
    foreach(group IN LISTS TILECONF_GROUPS_${processor})
      set(objects ${library}_${group})
      if(TILECONF_GROUP_BUNDLES_${group})
        list(TRANSFORM TILECONF_GROUP_BUNDLES_${group} PREPEND "${out}/" OUTPUT_VARIABLE sources)
      else()
        list(TRANSFORM TILECONF_GROUP_KERNELS_${group} PREPEND "${out}/" OUTPUT_VARIABLE sources)
      endif()
      _tileconf_add_kernel_objects(${objects} ${library} ${language} "${sources}" "${variants}")
      _tileconf_add_flags(${objects} ${library} ${language} ${any_processor} ${group})
      if(TILECONF_GROUP_BUNDLES_${group})
        _tileconf_report_failed_bundles(${objects} ${language})
      endif()
    endforeach()
  endforeach()

  if(TILECONF_CK_API_SOURCES)
    # They hold no device code, so any one target will do.
    list(GET gpu_targets 0 any_target)
    list(TRANSFORM TILECONF_CK_API_SOURCES PREPEND "${out}/" OUTPUT_VARIABLE sources)
    _tileconf_add_kernel_objects(${library}_ck_api ${library} ${language} "${sources}" "${any_target}")
  endif()
endfunction()

# Options on each source would be simpler, but then Make recompiles all of them whenever one is added.
function(_tileconf_add_kernel_objects objects library language sources variants)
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

# It goes in front of the project's own launcher, such as ccache.
function(_tileconf_report_failed_bundles objects language)
  get_property(launcher TARGET ${objects} PROPERTY ${language}_COMPILER_LAUNCHER)
  set_property(TARGET ${objects} PROPERTY ${language}_COMPILER_LAUNCHER
    "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CompileBundle.cmake" -- ${launcher})
endfunction()
