# What `cmake --install` puts in place, and how find_package and pkg-config find it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vorhalt)

# Installs vorhalt_COMPONENT as vorhalt::COMPONENT, with the static libraries that only it needs.
# Each component has a file of its own, so that asking for one loads no other's dependencies.
function(vorhalt_install_component component)
  set(pending vorhalt_${component})
  while(pending)
    list(POP_FRONT pending target)
    string(REPLACE "vorhalt_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VORHALT_INSTALLED TRUE)
    install(TARGETS ${target} EXPORT vorhalt-${component}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(FILTER libraries INCLUDE REGEX "^vorhalt_")
    foreach(library IN LISTS libraries)
      get_target_property(installed ${library} VORHALT_INSTALLED)
      if(NOT installed AND NOT library IN_LIST pending)
        list(APPEND pending ${library})
      endif()
    endforeach()
  endwhile()
  install(EXPORT vorhalt-${component} NAMESPACE vorhalt:: DESTINATION ${config_dir}
          FILE ${component}-targets.cmake)
endfunction()

vorhalt_install_component(core)
vorhalt_install_component(c)
install(DIRECTORY core/include/vorhalt TYPE INCLUDE)
if(TARGET vorhalt_client)
  vorhalt_install_component(client)
  install(DIRECTORY client/include/vorhalt TYPE INCLUDE)
endif()
if(VORHALT_BUILD_PROGRAMS)
  install(TARGETS vorhalt vorhalt-server)
endif()
# Beside Protobuf's own, so that protoc needs one -I for both.
install(DIRECTORY proto/vorhalt TYPE INCLUDE)
# The container image is built without these.
install(DIRECTORY docs TYPE DOC OPTIONAL)
install(FILES README.md TYPE DOC OPTIONAL)

# Names are only ever added, so any later release of the same major number will do.
write_basic_package_version_file(vorhalt-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/vorhalt-config.cmake ${PROJECT_BINARY_DIR}/vorhalt-config-version.cmake
        DESTINATION ${config_dir})

# Relative to the file itself, so that the installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
           BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE lib_to_include)
configure_file(cmake/vorhalt.pc.in vorhalt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vorhalt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
