add_library(vorhalt_c SHARED
  calls.cc read.cc read_chance.cc read_level_file.cc read_projectile.cc read_world.cc sized.cc
  write.cc)
add_library(vorhalt::c ALIAS vorhalt_c)
target_include_directories(vorhalt_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  PRIVATE ..)
target_link_libraries(vorhalt_c PRIVATE vorhalt::core)
# The interface only grows, so the number in libvorhalt.so.0 stays whatever the release.
set_target_properties(vorhalt_c PROPERTIES
  OUTPUT_NAME vorhalt SOVERSION 0 VERSION ${PROJECT_VERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
vorhalt_warnings(vorhalt_c)

# Only the C functions are exported, and each linker has its own way to say so.
if(WIN32)
  set_target_properties(vorhalt_c PROPERTIES PREFIX "" DEFINE_SYMBOL VORHALT_BUILDING_DLL)
elseif(APPLE)
  target_link_options(vorhalt_c PRIVATE "LINKER:-exported_symbol,_vorhalt_*")
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(vorhalt_c PRIVATE LINKER:--version-script=${exports})
  set_target_properties(vorhalt_c PROPERTIES LINK_DEPENDS ${exports})
endif()
