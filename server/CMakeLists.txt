find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Admission and scheduling. These files need only the standard library, so that scripts/tsan.sh can
# check them with ThreadSanitizer.
add_library(vorhalt_scheduling STATIC cpus.cc memory_budget.cc pool.cc read_limiter.cc)
target_include_directories(vorhalt_scheduling PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_scheduling PUBLIC Threads::Threads)
vorhalt_service_target(vorhalt_scheduling)

add_executable(vorhalt-server
  calls.cc
  exchange.cc
  log.cc
  main.cc
  metrics.cc
  options.cc
  parsed_size.cc
  process_metrics.cc
  security.cc
  server.cc
  service.cc
  tls.cc
  tokens.cc
  watched_files.cc
)
target_link_libraries(vorhalt-server PRIVATE
  vorhalt_scheduling vorhalt_wire vorhalt_stubs vorhalt_health_messages gRPC::grpc++_reflection
  absl::flags absl::flags_parse absl::flags_reflection absl::statusor absl::str_format
  absl::synchronization absl::time OpenSSL::SSL prometheus-cpp::pull spdlog::spdlog
  # Newer releases of gRPC log through Abseil.
  $<TARGET_NAME_IF_EXISTS:absl::log_globals> $<TARGET_NAME_IF_EXISTS:absl::log_initialize>
  $<TARGET_NAME_IF_EXISTS:absl::log_sink_registry>)
# Reflection needs the descriptors of both services, and no code refers to them. gRPC's own health
# service comes without one.
set_target_properties(vorhalt-server PROPERTIES
  LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,vorhalt_messages,vorhalt_health_messages)
vorhalt_service_target(vorhalt-server)
