target_sources(vorhalt_core PRIVATE
  coarse_flight.cc
  dense_flight.cc
  flight.cc
  flight_model.cc
  landmarks.cc
  linear_flight.cc
  rough_flight.cc
  step_rule.cc
  trial_flight.cc
  varying_forces.cc
)
