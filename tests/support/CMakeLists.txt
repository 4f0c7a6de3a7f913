find_package(Boost 1.74 REQUIRED)

# References and generators for tests and benchmarks. They share no code with the solver.
add_library(vorhalt_test_support STATIC
  aim_judge.cc
  describe.cc
  mixed_shots.cc
  random.cc
  random_forces.cc
  reference_flight.cc
  reference_forces.cc
  reference_limits.cc
  shot_batch.cc
  vacuum_reference.cc
)
target_include_directories(vorhalt_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_test_support PUBLIC vorhalt::core PRIVATE Boost::headers)
# So that a seed gives the same shots on any processor that the tests are compiled for.
target_compile_options(vorhalt_test_support PUBLIC -ffp-contract=off)
vorhalt_precompile(vorhalt_test_support)
vorhalt_warnings(vorhalt_test_support)

if(NOT TARGET vorhalt-server)
  return()
endif()

# Child processes, for tests and benchmarks.
add_library(vorhalt_test_process STATIC process.cc)
target_include_directories(vorhalt_test_process PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(vorhalt_test_process
  PRIVATE VORHALT_BIN_DIR="$<TARGET_FILE_DIR:vorhalt-server>"
  PUBLIC VORHALT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
vorhalt_warnings(vorhalt_test_process)

if(VORHALT_BUILD_TESTS)
  add_library(vorhalt_test_server STATIC server_process.cc)
  target_link_libraries(vorhalt_test_server PUBLIC vorhalt_test_process GTest::gtest)
  vorhalt_warnings(vorhalt_test_server)
endif()
