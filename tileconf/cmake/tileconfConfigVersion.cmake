# A release serves a request for itself or an earlier release of the same major version.

# The copy in <prefix>/share has _version.py beside it, under another name.
set(version_file "${CMAKE_CURRENT_LIST_DIR}/version.txt")
if(NOT EXISTS "${version_file}")
  set(version_file "${CMAKE_CURRENT_LIST_DIR}/../_version.py")
endif()
file(STRINGS "${version_file}" version_line REGEX "^__version__")
string(REGEX MATCH "([0-9]+)(\\.[0-9]+)*" PACKAGE_VERSION "${version_line}")
set(major "${CMAKE_MATCH_1}")

set(PACKAGE_VERSION_COMPATIBLE FALSE)
if(PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  return()
elseif(PACKAGE_FIND_VERSION_RANGE)
  if(PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION_MAX OR
     (PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION_MAX AND PACKAGE_FIND_VERSION_RANGE_MAX STREQUAL "INCLUDE"))
    set(PACKAGE_VERSION_COMPATIBLE TRUE)
  endif()
elseif(major EQUAL PACKAGE_FIND_VERSION_MAJOR)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
  if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
    set(PACKAGE_VERSION_EXACT TRUE)
  endif()
endif()
