add_library(vorhalt_c SHARED
  calls.cc read.cc read_chance.cc read_projectile.cc read_world.cc sized.cc write.cc)
add_library(vorhalt::c ALIAS vorhalt_c)
target_include_directories(vorhalt_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  PRIVATE ..)
target_link_libraries(vorhalt_c PRIVATE vorhalt::core)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(vorhalt_c PRIVATE LINKER:--version-script=${exports})
# The interface only grows, so the number in libvorhalt.so.0 stays whatever the release.
set_target_properties(vorhalt_c PROPERTIES
  OUTPUT_NAME vorhalt SOVERSION 0 VERSION ${PROJECT_VERSION} LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
vorhalt_warnings(vorhalt_c)
