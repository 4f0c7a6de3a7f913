# Targets that dodge, and their referee. They share no code with the solver.
add_library(vorhalt_chance_support STATIC costly_requests.cc dodgers.cc players.cc referee.cc)
target_link_libraries(vorhalt_chance_support PUBLIC vorhalt_level_support)
vorhalt_precompile(vorhalt_chance_support)
vorhalt_warnings(vorhalt_chance_support)

if(VORHALT_BUILD_TESTS)
  vorhalt_test(chance_test
    SOURCES learning_test.cc players_test.cc projectiles_test.cc sampling_test.cc stated_test.cc
      targets_test.cc weapon_test.cc
    LIBRARIES vorhalt_chance_support)
endif()

if(VORHALT_BUILD_BENCHMARKS)
  add_executable(chance_bench chance_bench.cc)
  target_link_libraries(chance_bench PRIVATE vorhalt_chance_support vorhalt_bench_support)
  vorhalt_warnings(chance_bench)
endif()
