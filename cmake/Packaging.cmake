# What `cmake --install` lays out, and the .deb and the tarball that `cpack` makes of it.

# The tarball keeps its libraries in lib/kschedctl. Linking with this path at once spares the build's binary the empty
# padding entries that would make it search the current folder.
set_target_properties(kschedctl PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/kschedctl" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
# An RPATH, unlike a RUNPATH, also finds the libraries that the tarball's libraries need.
target_link_options(kschedctl PRIVATE LINKER:--disable-new-dtags)
file(CREATE_LINK kschedctl ${PROJECT_BINARY_DIR}/kubectl-sched SYMBOLIC)

install(TARGETS kschedctl)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-sched TYPE BIN)
install(PROGRAMS completions/kubectl_complete-sched TYPE BIN)
foreach(name kschedctl kubectl-sched)
  install(FILES completions/kschedctl.bash RENAME ${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES completions/kschedctl.fish RENAME ${name}.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endforeach()
install(FILES completions/_kschedctl DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
foreach(section 1 5)
  install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN *.${section})
endforeach()
install(DIRECTORY schemas fixtures/demo DESTINATION ${CMAKE_INSTALL_DATADIR}/kschedctl)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The kschedctl authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explain why a Kubernetes pod is not scheduled")
set(CPACK_PACKAGE_DESCRIPTION "Gives kube-scheduler's answer for a snapshot of a cluster, offline, and finds the
smallest change that lets a pod run. It also checks manifests in CI.")
set(CPACK_PACKAGE_FILE_NAME kschedctl-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/StagePackage.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "kubectl | kubernetes-client")
include(CPack)
