# Run by cpack on the installed files, before it packs them.
set(root ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

if(CPACK_GENERATOR STREQUAL DEB)
  # Debian's zsh reads site-functions only under /usr/local, and its manual is compressed.
  file(RENAME ${root}/share/zsh/site-functions ${root}/share/zsh/vendor-completions)
  file(GLOB pages ${root}/share/man/*/*)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

# The tarball carries every library but the C library, each with the licence of its Debian package.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${root}/bin/kschedctl RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib[cm]\\.so")
file(MAKE_DIRECTORY ${root}/lib/kschedctl ${root}/share/doc/kschedctl/libraries)
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${root}/lib/kschedctl/${name})
  execute_process(COMMAND dpkg-query --search *-linux-gnu*/${name}
                  OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${root}/share/doc/kschedctl/libraries/${package})
endforeach()
