find_package(hwy CONFIG REQUIRED)

add_executable(answer_digest answer_digest.cc)
target_link_libraries(answer_digest PRIVATE vorhalt_test_support)
vorhalt_warnings(answer_digest)
add_test(NAME Repeatability.SameBitsWhicheverMathsRoutinesGlibcPicks
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:answer_digest>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_digests.cmake)
set_tests_properties(Repeatability.SameBitsWhicheverMathsRoutinesGlibcPicks PROPERTIES
  SKIP_REGULAR_EXPRESSION "Nothing to compare" TIMEOUT 300)

vorhalt_test(core_test
  SOURCES
    extremes_test.cc
    intercept_test.cc
    planted_shots.cc
    planted_test.cc
    repeatability_test.cc
    simd_targets.cc
    trajectory_test.cc
    vacuum_shots.cc
    vacuum_test.cc
    validation_test.cc
  LIBRARIES vorhalt_test_support hwy::hwy)
# So that the tests know which instruction sets the core has.
target_compile_definitions(core_test PRIVATE $<TARGET_PROPERTY:vorhalt_core,COMPILE_DEFINITIONS>)
