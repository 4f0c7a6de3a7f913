find_package(hwy CONFIG REQUIRED)

add_library(vorhalt_simd_targets STATIC simd_targets.cc)
target_link_libraries(vorhalt_simd_targets PRIVATE vorhalt_test_support hwy::hwy)
# So that it knows which instruction sets the core has.
target_compile_definitions(vorhalt_simd_targets
  PRIVATE $<TARGET_PROPERTY:vorhalt_core,COMPILE_DEFINITIONS>)
vorhalt_warnings(vorhalt_simd_targets)

vorhalt_test(core_test
  SOURCES
    ../c/failing_new.cc
    batch_test.cc
    extremes_test.cc
    general_solver_test.cc
    intercept_test.cc
    planted_shots.cc
    planted_test.cc
    repeatability_test.cc
    trajectory_test.cc
    vacuum_shots.cc
    vacuum_test.cc
    validation_test.cc
  LIBRARIES vorhalt_simd_targets vorhalt_test_support)

# On its own, so that `./dev clang` has little to build.
vorhalt_test(digest_test SOURCES digest_calls.cc digest_levels.cc digest_test.cc
             LIBRARIES vorhalt_mesh_support vorhalt_simd_targets)
add_test(NAME DigestTest.IsTheSameWithTheMathsLibraryOfAnOldProcessor COMMAND digest_test)
set_tests_properties(DigestTest.IsTheSameWithTheMathsLibraryOfAnOldProcessor PROPERTIES
  ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F
  TIMEOUT ${VORHALT_TEST_TIMEOUT})
