find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp property/*.cpp support/*.cpp)
add_executable(ksched_tests ${sources})
target_include_directories(ksched_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(ksched_tests PRIVATE -O0)
target_link_libraries(ksched_tests PRIVATE ${KSCHED_TOP_LAYER} GTest::gmock GTest::gtest_main)
add_test(NAME unit COMMAND ksched_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
