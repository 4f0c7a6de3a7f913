find_package(Boost 1.74 REQUIRED)

# References and generators for tests and benchmarks. They share no code with the solver.
add_library(vorhalt_test_support STATIC
  aim_judge.cc
  describe.cc
  mixed_shots.cc
  random.cc
  reference_flight.cc
  shot_batch.cc
  vacuum_reference.cc
)
target_include_directories(vorhalt_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_test_support PUBLIC vorhalt::core PRIVATE Boost::headers)
# So that a seed gives the same shots on any processor that the tests are compiled for.
target_compile_options(vorhalt_test_support PUBLIC -ffp-contract=off)
vorhalt_warnings(vorhalt_test_support)
