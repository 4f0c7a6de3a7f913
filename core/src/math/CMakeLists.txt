target_sources(vorhalt_core PRIVATE
  compass.cc
  elementary.cc
)
