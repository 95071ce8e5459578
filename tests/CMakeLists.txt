find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp property/*.cpp support/*.cpp)
add_executable(ksched_tests ${sources})
target_sources(ksched_tests PRIVATE ${PROJECT_SOURCE_DIR}/commands/steps/files.cpp)
target_include_directories(ksched_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_compile_options(ksched_tests PRIVATE -O0)
target_link_libraries(ksched_tests PRIVATE ${KSCHED_TOP_LAYER} GTest::gmock GTest::gtest_main)
add_test(NAME unit COMMAND ksched_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# scripts/fuzz builds and runs these. They link only with clang's libFuzzer.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${KSCHED_TOP_LAYER} -fsanitize=fuzzer)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endforeach()
target_sources(selector PRIVATE ${PROJECT_SOURCE_DIR}/commands/steps/label_selector.cpp)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A test named PREFIX/FILE for each file that matches a pattern: `runner kschedctl FILE`.
function(ksched_file_tests prefix runner)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WLE)
    string(REPLACE .jsonl "" name ${name})
    add_test(NAME ${prefix}/${name}
             COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${runner} $<TARGET_FILE:kschedctl> ${file})
  endforeach()
endfunction()

ksched_file_tests(cli cli/run.py tests/cli/*.golden)
ksched_file_tests(input input/traps.py fixtures/traps.jsonl)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(STRINGS ${PROJECT_SOURCE_DIR}/${page} examples REGEX "^```console")
  if(examples)
    ksched_file_tests(docs cli/run.py ${page})
  endif()
endforeach()
ksched_file_tests(recorded recorded/run.py fixtures/recorded/*.jsonl.gz)
file(GLOB suites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fixtures/recorded/*.jsonl.gz)
add_test(NAME recorded/snapshots
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/recorded/snapshots.py $<TARGET_FILE:kschedctl> ${suites})

file(GLOB groups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} incidents/*/*/check)
list(TRANSFORM groups REPLACE "/[^/]+/check$" "")
list(REMOVE_DUPLICATES groups)
foreach(group IN LISTS groups)
  add_test(NAME ${group}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/incidents/run $<TARGET_FILE:kschedctl> ${CMAKE_CURRENT_SOURCE_DIR}/${group})
endforeach()

foreach(rule layers cycles releases)
  add_test(NAME structure/${rule} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/structure/check.py ${rule})
endforeach()

foreach(shell bash zsh fish)
  add_test(NAME completion/${shell}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cli/press_tab.py $<TARGET_FILE:kschedctl> ${shell})
endforeach()
add_test(NAME generated COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/generate --check $<TARGET_FILE:kschedctl>)
