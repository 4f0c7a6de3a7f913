# All of the command line but the network.
add_library(vorhalt_cli STATIC
  cli/arguments.cc
  cli/flags.cc
  cli/help.cc
  cli/json.cc
  cli/report.cc
  cli/request_flags.cc
  cli/run.cc
)
target_include_directories(vorhalt_cli PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vorhalt_cli PUBLIC
  vorhalt::core vorhalt_messages vorhalt_health_messages absl::statusor absl::str_format)
vorhalt_service_target(vorhalt_cli)

add_executable(vorhalt cli/main.cc)
target_link_libraries(vorhalt PRIVATE vorhalt_cli gRPC::grpc++)
vorhalt_warnings(vorhalt)
