# Generated levels, and references for them that share no code with the solver.
add_library(vorhalt_mesh_support STATIC
  ${PROJECT_SOURCE_DIR}/client/examples/arena/town.cc floor_shots.cc soup.cc)
target_link_libraries(vorhalt_mesh_support PUBLIC vorhalt_test_support)
vorhalt_precompile(vorhalt_mesh_support)
vorhalt_warnings(vorhalt_mesh_support)

if(NOT VORHALT_BUILD_SERVICE)
  return()
endif()

find_package(tinyobjloader CONFIG REQUIRED)
add_library(vorhalt_read_level STATIC read_level.cc)
target_link_libraries(vorhalt_read_level
  PUBLIC vorhalt_test_support PRIVATE vorhalt_wire tinyobjloader::tinyobjloader)
vorhalt_warnings(vorhalt_read_level)

if(VORHALT_BUILD_TESTS)
  # tests/level has found Bullet.
  vorhalt_test(mesh_test
    SOURCES agreement_test.cc bullet_mesh.cc screen_test.cc sharing_test.cc town_test.cc
    LIBRARIES vorhalt_level_support vorhalt_mesh_support vorhalt_read_level vorhalt_wire
              ${BULLET_COLLISION_DOUBLE} ${BULLET_MATH_DOUBLE})
  target_include_directories(mesh_test SYSTEM PRIVATE ${BULLET_HEADERS})
  target_compile_definitions(mesh_test PRIVATE BT_USE_DOUBLE_PRECISION)
endif()
