# Scenes that mix every feature, and what must hold in them.
add_library(vorhalt_mix_support STATIC
  batch_row.cc bodies.cc burst_checks.cc checks.cc mixed_scenes.cc reworded.cc transforms.cc)
target_link_libraries(vorhalt_mix_support PUBLIC vorhalt_bounce_support)
vorhalt_precompile(vorhalt_mix_support)
vorhalt_warnings(vorhalt_mix_support)

if(VORHALT_BUILD_TESTS)
  vorhalt_test(mix_test SOURCES planted_mix_test.cc LIBRARIES vorhalt_mix_support)
endif()

if(VORHALT_BUILD_BENCHMARKS AND VORHALT_BUILD_SERVICE)
  add_executable(tail_bench tail_bench.cc)
  target_link_libraries(tail_bench PRIVATE vorhalt_mix_support vorhalt_bench_support absl::strings)
  vorhalt_warnings(tail_bench)
endif()
