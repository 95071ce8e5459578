cmake_minimum_required(VERSION 3.25)
project(kschedctl VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard invariants, so they stay on in releases.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# Most of a file's compile time goes into templates that its neighbours use too.
option(CMAKE_UNITY_BUILD "Compile the files of a folder in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Files in a batch")
option(KSCHED_TESTS "Build the tests" ON)
# Off for users, whose newer compiler may have a new warning.
option(KSCHED_WERROR "Stop at a warning" OFF)
set(KSCHED_SANITIZE "" CACHE STRING "Sanitizers for -fsanitize, such as address,undefined")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# A fused multiply-add changes some balanced-allocation scores.
add_compile_options(-ffp-contract=off)
# As clang does at -O2: the loops over nodes' scores have no known length.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
if(KSCHED_SANITIZE)
  add_compile_options(-fsanitize=${KSCHED_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${KSCHED_SANITIZE})
endif()

# In dependency order: a folder includes only folders above it.
ksched_layer(src/base Threads::Threads)
ksched_layer(src/release)
ksched_layer(src/api)
ksched_layer(src/cel ksched::re2)
ksched_layer(src/doc ksched::archive ksched::simdjson ksched::yaml ksched::yaml_cpp ksched::zlib)
ksched_layer(src/load)
ksched_layer(src/page ksched::rang ksched::utf8proc)
ksched_layer(src/cluster)
ksched_layer(src/outcome)
ksched_layer(src/diff ksched::dtl)
# dtl has a member that clang refuses, unless templates are parsed only when they are used.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set_source_files_properties(src/diff/words.cpp PROPERTIES
    COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-unknown-warning-option;-Wno-delayed-template-parsing-in-cxx20")
endif()
ksched_layer(src/apiserver)
ksched_layer(src/evidence)
ksched_layer(src/framework)
ksched_layer(src/plugins)
ksched_layer(src/queue)
ksched_layer(src/scheduler)
ksched_layer(src/actors ksched::re2)
ksched_layer(src/world)
ksched_layer(src/analysis)
ksched_layer(src/live ksched::httplib)
ksched_layer(src/snapshot ksched::zlib)
ksched_layer(src/render)

add_subdirectory(commands)
add_subdirectory(bench)
include(cmake/Packaging.cmake)

if(KSCHED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
