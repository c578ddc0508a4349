# Runs `tileconf build` while configuring, since the rows decide which sources there are, and has CMake
# configure again when a table or tileconf itself changes.

function(_tileconf_generate out tables options)
  get_property(command GLOBAL PROPERTY _tileconf_command)
  set(paths "")
  foreach(path IN LISTS tables)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
    if(IS_DIRECTORY "${path}")
      _tileconf_watch_folder("${path}" "[yY][aA][mM][lL]" "[yY][mM][lL]")
    else()
      _tileconf_watch("${path}")
    endif()
  endforeach()

  _tileconf_watch_ck("${options}")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH package)
  _tileconf_watch("${command}")
  _tileconf_watch_folder("${package}" py j2 hpp)
  if(NOT IS_DIRECTORY "${package}/_data")
    cmake_path(GET package PARENT_PATH checkout)
    _tileconf_watch_folder("${checkout}/cpp_include" hpp)
  endif()

  # stderr goes straight to the user: message() would wrap the lines and move the underlines.
  execute_process(
    COMMAND "${command}" build ${paths} ${options} -o "${out}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    RESULT_VARIABLE result OUTPUT_VARIABLE summary OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "`tileconf build` failed (${result}); its message is above")
  endif()
  message(STATUS "tileconf: ${summary}")
endfunction()

# The verdicts change with the file of --ck-facts, and with the headers in the folder of --ck.
function(_tileconf_watch_ck options)
  string(REGEX REPLACE "(^|;)(--ck|--ck-facts);" "\\1\\2=" options "${options}")
  foreach(option IN LISTS options)
    if(option MATCHES "^--ck(-facts)?=(.+)")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 NORMALIZE OUTPUT_VARIABLE path)
      if(CMAKE_MATCH_1)
        _tileconf_watch("${path}")
      else()
        foreach(include include . projects/composablekernel/include)
          foreach(part ck ck_tile)
            cmake_path(SET folder NORMALIZE "${path}/${include}/${part}")
            _tileconf_watch_folder("${folder}" hpp)
          endforeach()
        endforeach()
      endif()
    endif()
  endforeach()
endfunction()

# The further arguments are patterns for the files' extensions. Hidden files are passed over, as tileconf does.
function(_tileconf_watch_folder folder)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  string(REGEX REPLACE "([[*?])" "[\\1]" literal_folder "${folder}")
  foreach(extension IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${literal_folder}/[!.]*.${extension}")
    foreach(file IN LISTS files)
      _tileconf_watch("${file}")
    endforeach()
  endforeach()
endfunction()

function(_tileconf_watch file)
  # CMake would drop such a path from its list without a word, and the output would go stale.
  set(pair "${file};next")
  list(LENGTH pair length)
  if(NOT length EQUAL 2 OR NOT IS_ABSOLUTE "${file}")
    message(FATAL_ERROR "tileconf: CMake cannot track a path with a semicolon or an unpaired bracket:\n ${file}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endfunction()
