target_sources(vorhalt_core PRIVATE
  cell.cc
  direct_arc.cc
  nearest_shot.cc
  newton.cc
  wavefront.cc
)
