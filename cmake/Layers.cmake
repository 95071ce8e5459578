# Designated initializers leave out fields that have their default, which -Wextra would flag.
set(KSCHED_WARNINGS -Wall -Wextra -Wno-missing-field-initializers)
if(KSCHED_WERROR)
  list(APPEND KSCHED_WARNINGS -Werror)
endif()

# One static library for a folder, linked to the layer declared before it and to the libraries given.
function(ksched_layer folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(ksched_${name} STATIC ${sources})
  target_include_directories(ksched_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(ksched_${name} PRIVATE ${KSCHED_WARNINGS})
  target_link_libraries(ksched_${name} PUBLIC ${KSCHED_TOP_LAYER} PRIVATE ${ARGN})
  set(KSCHED_TOP_LAYER ksched_${name} PARENT_SCOPE)
endfunction()
