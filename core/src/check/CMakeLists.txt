target_sources(vorhalt_core PRIVATE
  bounce.cc
  checker.cc
  group.cc
  hit_chance.cc
  level.cc
  lob.cc
  obstacles.cc
  projectile.cc
  shot.cc
  target.cc
  trajectory.cc
  world.cc
)
