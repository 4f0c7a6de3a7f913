target_sources(vorhalt_core PRIVATE
  curves.cc
  launch.cc
)
