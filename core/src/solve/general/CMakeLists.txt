target_sources(vorhalt_core PRIVATE
  advancement.cc
  general_solver.cc
  horizon.cc
  reachable_set.cc
  shooting.cc
)
