# References for weapons and cover. They share no code with the solver.
add_library(vorhalt_level_support STATIC
  costly_scenes.cc
  judge.cc
  meshes.cc
  reference_blast.cc
  reference_cover.cc
  reference_turret.cc
  scenes.cc
)
target_link_libraries(vorhalt_level_support PUBLIC vorhalt_test_support)
vorhalt_precompile(vorhalt_level_support)
vorhalt_warnings(vorhalt_level_support)

if(VORHALT_BUILD_TESTS)
  find_path(BULLET_HEADERS btBulletCollisionCommon.h PATH_SUFFIXES bullet REQUIRED)
  find_library(BULLET_COLLISION_DOUBLE BulletCollision-float64 REQUIRED)
  find_library(BULLET_MATH_DOUBLE LinearMath-float64 REQUIRED)

  vorhalt_test(level_test
    SOURCES
      body_test.cc
      bullet_sweep_test.cc
      clearance_test.cc
      contact_test.cc
      cover_test.cc
      lob_test.cc
      mesh_test.cc
      near_miss_test.cc
      prepared_world_test.cc
      refusal_test.cc
      target_test.cc
      weapon_test.cc
      work_test.cc
    LIBRARIES vorhalt_level_support ${BULLET_COLLISION_DOUBLE} ${BULLET_MATH_DOUBLE})
  target_include_directories(level_test SYSTEM PRIVATE ${BULLET_HEADERS})
  target_compile_definitions(level_test PRIVATE BT_USE_DOUBLE_PRECISION)
endif()
