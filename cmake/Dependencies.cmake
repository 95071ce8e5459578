# The system's libraries, each as a target ksched::NAME.

# A library that is found by its header, since not every system ships a package file for it.
function(ksched_find name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(ksched::${name} INTERFACE IMPORTED)
  target_include_directories(ksched::${name} INTERFACE ${${name}_INCLUDE_DIR})
  if(ARGN)
    find_library(${name}_LIBRARY ${ARGN} REQUIRED)
    target_link_libraries(ksched::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

find_package(Threads REQUIRED)
ksched_find(zlib zlib.h z)
ksched_find(cli11 CLI/CLI.hpp)
ksched_find(dtl dtl/dtl.hpp)
ksched_find(rang rang.hpp)

if(KSCHED_LIBRARY_SOURCES)
  include(packaging/Libraries.cmake)
  return()
endif()

ksched_find(archive archive.h archive)
ksched_find(utf8proc utf8proc.h utf8proc)
ksched_find(yaml yaml.h yaml)
ksched_find(yaml_cpp yaml-cpp/yaml.h yaml-cpp)

find_package(simdjson REQUIRED)
add_library(ksched::simdjson ALIAS simdjson::simdjson)

find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
add_library(ksched::re2 ALIAS PkgConfig::re2)

# Debian compiles it; elsewhere it is one header.
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  add_library(ksched::httplib ALIAS PkgConfig::httplib)
else()
  ksched_find(httplib httplib.h)
endif()
