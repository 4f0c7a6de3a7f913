target_sources(vorhalt_core PRIVATE
  bouncing_flight.cc
  clearance.cc
  contact_law.cc
  engine_step.cc
  half_spaces.cc
  reach.cc
  search.cc
  surroundings.cc
  throw_space.cc
  touches.cc
  trials.cc
)
