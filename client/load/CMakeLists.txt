add_library(vorhalt_load STATIC
  caller.cc
  ledger.cc
  load.cc
  options.cc
  summary.cc
  tally.cc
  workload.cc
)
target_link_libraries(vorhalt_load PUBLIC
  vorhalt_channel vorhalt_wire vorhalt_health_messages gRPC::grpc++ absl::statusor absl::str_format
  absl::synchronization)
vorhalt_service_target(vorhalt_load)
