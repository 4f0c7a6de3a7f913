find_package(hwy CONFIG REQUIRED)

add_library(vorhalt_core STATIC
  src/aim/cheaper_model.cc
  src/aim/choice.cc
  src/aim/closest_shot.cc
  src/aim/find_arcs.cc
  src/aim/intercept.cc
  src/aim/landing.cc
  src/aim/launch_search.cc
  src/aim/lob_shape.cc
  src/aim/lobs.cc
  src/aim/minimum_speed.cc
  src/aim/mount.cc
  src/aim/near_miss.cc
  src/aim/nearest_approach.cc
  src/aim/onto_limits.cc
  src/aim/parts.cc
  src/aim/required_speed.cc
  src/aim/throw_survey.cc
  src/aim/throw_zeros.cc
  src/aim/throws.cc
  src/aim/turret.cc
  src/api/batch.cc
  src/api/cost.cc
  src/api/hit_chance.cc
  src/api/intercept.cc
  src/api/lob.cc
  src/api/planar.cc
  src/api/prepare.cc
  src/api/prepared_level.cc
  src/api/prepared_weapon.cc
  src/api/prepared_world.cc
  src/api/trajectory.cc
  src/api/version.cc
  src/chance/aim_search.cc
  src/chance/confinement.cc
  src/chance/delay_embedding.cc
  src/chance/difficulty.cc
  src/chance/harmonic_regression.cc
  src/chance/hit_counter.cc
  src/chance/maximize.cc
  src/chance/motion_choice.cc
  src/chance/nearest_neighbour_forecast.cc
  src/chance/open_ground.cc
  src/chance/parametric_forecast.cc
  src/chance/prepared_history.cc
  src/chance/present_velocity.cc
  src/chance/regression_forecast.cc
  src/chance/sample_aims.cc
  src/chance/sampled_trajectory.cc
  src/chance/stance.cc
  src/check/checker.cc
  src/check/group.cc
  src/check/hit_chance.cc
  src/check/level.cc
  src/check/lob.cc
  src/check/obstacles.cc
  src/check/shot.cc
  src/check/target.cc
  src/check/trajectory.cc
  src/check/world.cc
  src/collide/body.cc
  src/collide/body_senses.cc
  src/collide/bvh.cc
  src/collide/level_geometry.cc
  src/collide/meshes.cc
  src/collide/obstacle_set.cc
  src/collide/scene.cc
  src/collide/solids.cc
  src/collide/sweep.cc
  src/collide/terrain.cc
  src/collide/time_of_impact.cc
  src/collide/tracer.cc
  src/collide/triangle.cc
  src/collide/wide_bvh.cc
  src/dynamics/flight.cc
  src/dynamics/flight_model.cc
  src/dynamics/landmarks.cc
  src/dynamics/linear_flight.cc
  src/dynamics/step_rule.cc
  src/dynamics/trial_flight.cc
  src/math/compass.cc
  src/math/elementary.cc
  src/motion/curves.cc
  src/motion/launch.cc
  src/solve/fast/kernels.cc
  src/solve/fast/pieces.cc
  src/solve/general/advancement.cc
  src/solve/general/general_solver.cc
  src/solve/general/reachable_set.cc
  src/solve/general/shooting.cc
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
set_source_files_properties(src/api/version.cc PROPERTIES
  COMPILE_DEFINITIONS VORHALT_VERSION="${PROJECT_VERSION}")
vorhalt_warnings(vorhalt_core)

add_subdirectory(src/c)
