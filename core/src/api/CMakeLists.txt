target_sources(vorhalt_core PRIVATE
  batch.cc
  bounce.cc
  cost.cc
  hit_chance.cc
  intercept.cc
  lob.cc
  planar.cc
  prepare.cc
  prepared_level.cc
  prepared_weapon.cc
  prepared_world.cc
  trajectory.cc
  version.cc
)
