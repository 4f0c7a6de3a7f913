target_sources(vorhalt_core PRIVATE
  advancement.cc
  general_solver.cc
  reachable_set.cc
  shooting.cc
)
