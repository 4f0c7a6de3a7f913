target_sources(vorhalt_core PRIVATE
  kernels.cc
  pieces.cc
  second_arc.cc
)
