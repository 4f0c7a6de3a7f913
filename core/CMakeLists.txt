find_package(hwy CONFIG REQUIRED)

add_library(vorhalt_core STATIC
  src/aim/arcs.cc
  src/aim/choice.cc
  src/aim/closest_shot.cc
  src/aim/front.cc
  src/aim/gentlest.cc
  src/aim/lobs.cc
  src/aim/march.cc
  src/aim/mount.cc
  src/aim/near_miss.cc
  src/aim/shooting.cc
  src/aim/solve.cc
  src/aim/throws.cc
  src/aim/turret.cc
  src/aim/kernels.cc
  src/batch.cc
  src/chance/analogues.cc
  src/chance/difficulty.cc
  src/chance/future.cc
  src/chance/harmonics.cc
  src/chance/marks.cc
  src/chance/moments.cc
  src/chance/past.cc
  src/chance/search.cc
  src/chance/stated.cc
  src/chance/steady.cc
  src/chance/trials.cc
  src/check/checker.cc
  src/check/group.cc
  src/check/hit_chance.cc
  src/check/shot.cc
  src/check/world.cc
  src/flight/box_tree.cc
  src/flight/flight.cc
  src/flight/landmarks.cc
  src/flight/level.cc
  src/flight/model.cc
  src/flight/probe.cc
  src/flight/response.cc
  src/flight/solids.cc
  src/flight/step_rule.cc
  src/flight/sweep.cc
  src/flight/terrain.cc
  src/flight/touch.cc
  src/hit_chance.cc
  src/intercept.cc
  src/lob.cc
  src/math/compass.cc
  src/math/elementary.cc
  src/prepared_weapon.cc
  src/trajectory.cc
  src/version.cc
)
add_library(vorhalt::core ALIAS vorhalt_core)
target_include_directories(vorhalt_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_compile_features(vorhalt_core PUBLIC cxx_std_20)
target_link_libraries(vorhalt_core PRIVATE hwy::hwy)
# A fused multiply-add rounds once where other processors round twice, so equal bits rule it out.
target_compile_options(vorhalt_core PRIVATE -ffp-contract=off -fno-math-errno)
# Left alone, compilers read a Vec3 in pairs that were written singly, which stalls the processor.
target_compile_options(vorhalt_core PRIVATE -fno-tree-slp-vectorize -fno-semantic-interposition)
# Processors from before SSE4 get the scalar kernels.
set(left_out HWY_SSSE3)
if(VORHALT_SANITIZERS AND NOT VORHALT_BUILD_FUZZER)
  # Instrumented kernels take long to compile, and all widths share their source.
  set(left_out "(HWY_SSSE3|HWY_SSE4|HWY_AVX3)")
endif()
target_compile_definitions(vorhalt_core PRIVATE HWY_DISABLED_TARGETS=${left_out})
set_source_files_properties(src/version.cc PROPERTIES
  COMPILE_DEFINITIONS VORHALT_VERSION="${PROJECT_VERSION}")
vorhalt_warnings(vorhalt_core)

add_subdirectory(src/c)
