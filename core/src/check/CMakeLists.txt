target_sources(vorhalt_core PRIVATE
  checker.cc
  group.cc
  hit_chance.cc
  level.cc
  lob.cc
  obstacles.cc
  shot.cc
  target.cc
  trajectory.cc
  world.cc
)
