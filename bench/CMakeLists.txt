add_executable(bare_parse EXCLUDE_FROM_ALL bare_parse.cpp)
target_compile_options(bare_parse PRIVATE ${KSCHED_WARNINGS})
target_link_libraries(bare_parse PRIVATE ksched::simdjson ksched::yaml)
