target_sources(vorhalt_core PRIVATE
  blast.cc
  body.cc
  body_senses.cc
  bvh.cc
  level_geometry.cc
  meshes.cc
  obstacle_set.cc
  scene.cc
  solids.cc
  sweep.cc
  terrain.cc
  time_of_impact.cc
  tracer.cc
  triangle.cc
  wide_bvh.cc
)
