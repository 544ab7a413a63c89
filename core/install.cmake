include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tagalong)

install(TARGETS tagalong_core EXPORT tagalong-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tagalong/core
  FILES_MATCHING PATTERN *.hpp PATTERN *.h)
install(EXPORT tagalong-targets NAMESPACE tagalong:: DESTINATION ${package})

set(needs_highway OFF)
if(hwy_FOUND AND NOT TAGALONG_HIGHWAY_HEADERS)
  set(needs_highway ON)
endif()
configure_file(${root}/cmake/tagalong-config.cmake.in tagalong-config.cmake @ONLY)
write_basic_package_version_file(tagalong-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tagalong-config.cmake
  ${PROJECT_BINARY_DIR}/tagalong-config-version.cmake DESTINATION ${package})
