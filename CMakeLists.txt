cmake_minimum_required(VERSION 3.25)
project(kschedctl VERSION 0.1.0 LANGUAGES CXX)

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
set(KSCHED_SANITIZE "" CACHE STRING "Sanitizers for -fsanitize, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# A fused multiply-add changes some balanced-allocation scores.
add_compile_options(-ffp-contract=off)
if(KSCHED_SANITIZE)
  add_compile_options(-fsanitize=${KSCHED_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${KSCHED_SANITIZE})
endif()

# In dependency order: a folder includes only folders above it.
ksched_layer(src/base Threads::Threads)
ksched_layer(src/release)
ksched_layer(src/api)
ksched_layer(src/cel PkgConfig::re2)
ksched_layer(src/admit)
ksched_layer(src/cluster)
ksched_layer(src/outcome)
ksched_layer(src/framework)
ksched_layer(src/plugins)
ksched_layer(src/queue)
ksched_layer(src/scheduler)
ksched_layer(src/vreplica)
ksched_layer(src/analysis)
ksched_layer(src/doc simdjson::simdjson PkgConfig::libyaml yaml-cpp ZLIB::ZLIB)
ksched_layer(src/load)
ksched_layer(src/live)
ksched_layer(src/snapshot ZLIB::ZLIB)
ksched_layer(src/diff)
ksched_layer(src/render)

add_subdirectory(commands)
add_subdirectory(bench)
include(cmake/Packaging.cmake)

if(KSCHED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
