# All of the command line but the network.
add_library(vorhalt_cli STATIC
  arguments.cc
  flags.cc
  help.cc
  json.cc
  report.cc
  request_flags.cc
  run.cc
)
target_include_directories(vorhalt_cli PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vorhalt_cli PUBLIC
  vorhalt::core vorhalt_messages vorhalt_health_messages absl::statusor absl::str_format)
vorhalt_service_target(vorhalt_cli)

add_executable(vorhalt main.cc)
target_link_libraries(vorhalt PRIVATE vorhalt_cli gRPC::grpc++)
vorhalt_warnings(vorhalt)
