find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_executable(vorhalt-server
  main.cc
  metrics.cc
  options.cc
  server.cc
  service.cc
)
target_link_libraries(vorhalt-server PRIVATE
  vorhalt_wire vorhalt_stubs vorhalt_health_messages gRPC::grpc++_reflection
  absl::flags absl::flags_parse absl::flags_reflection absl::statusor prometheus-cpp::pull spdlog::spdlog)
# Reflection needs the descriptors of both services, and no code refers to them. gRPC's own health
# service comes without one.
set_target_properties(vorhalt-server PROPERTIES
  LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,vorhalt_messages,vorhalt_health_messages)
vorhalt_service_target(vorhalt-server)
