# What `cmake --install` installs, and the .deb and the tarball that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS netdryrun)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/netdryrun)
install(DIRECTORY topologies/ DESTINATION ${CMAKE_INSTALL_DATADIR}/netdryrun/examples)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES tools/packaging/netdryrun.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES tools/packaging/completion.bash RENAME netdryrun
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES tools/packaging/completion.zsh RENAME _netdryrun
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The netdryrun maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "iproute2, util-linux")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "frr, iputils-ping, git, skopeo, umoci") # Under containerlab, the images bring their own.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bird2")
include(CPack)
