# Rooms, planted grenades, and their judge. They share no code with the solver.
add_library(vorhalt_bounce_support STATIC grenades.cc)
target_link_libraries(vorhalt_bounce_support PUBLIC vorhalt_level_support vorhalt_mesh_support)
vorhalt_warnings(vorhalt_bounce_support)

if(VORHALT_BUILD_TESTS)
  find_package(Bullet REQUIRED)
  vorhalt_test(bounce_test
    SOURCES bullet_test.cc flight_test.cc property_test.cc search_test.cc steps_test.cc
    LIBRARIES vorhalt_bounce_support ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY}
              ${BULLET_MATH_LIBRARY})
  target_include_directories(bounce_test SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

if(VORHALT_BUILD_BENCHMARKS AND VORHALT_BUILD_SERVICE)
  add_executable(bounce_bench bounce_bench.cc)
  target_link_libraries(bounce_bench
    PRIVATE vorhalt_bounce_support vorhalt_bench_support vorhalt_read_level absl::strings)
  vorhalt_warnings(bounce_bench)
endif()
