find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Admission and scheduling. These files need only the standard library, so that scripts/tsan.sh can
# check them with ThreadSanitizer.
add_library(vorhalt_scheduling STATIC
  admission.cc cpus.cc memory_budget.cc output_queue.cc pool.cc read_limiter.cc
  transfer_monitor.cc)
target_include_directories(vorhalt_scheduling PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_scheduling PUBLIC Threads::Threads)
vorhalt_service_target(vorhalt_scheduling)

vorhalt_generate(vorhalt_reflection_messages ROOT ${VORHALT_GRPC_PROTO_DIR}
  PROTOS grpc/reflection/v1/reflection.proto grpc/reflection/v1alpha/reflection.proto)

add_executable(vorhalt-server
  capture.cc
  exchange.cc
  exchange_kinds.cc
  health.cc
  heap.cc
  level_cache.cc
  level_folder.cc
  level_footprint.cc
  level_lookup.cc
  listener.cc
  log.cc
  main.cc
  metrics.cc
  options.cc
  parsed_size.cc
  payload.cc
  process_metrics.cc
  reflection.cc
  refusals.cc
  request_handler.cc
  security.cc
  served_call.cc
  server.cc
  service.cc
  stream_call.cc
  tls.cc
  tokens.cc
  unary_call.cc
  watched_files.cc
)
target_link_libraries(vorhalt-server PRIVATE
  vorhalt_scheduling vorhalt_wire vorhalt_health_messages vorhalt_reflection_messages gRPC::grpc++
  absl::flags absl::flags_parse absl::flags_reflection absl::statusor absl::str_format
  absl::synchronization absl::time OpenSSL::SSL prometheus-cpp::pull spdlog::spdlog
  # Newer releases of gRPC log through Abseil.
  $<TARGET_NAME_IF_EXISTS:absl::log_globals> $<TARGET_NAME_IF_EXISTS:absl::log_initialize>
  $<TARGET_NAME_IF_EXISTS:absl::log_sink_registry>)
# Reflection needs the descriptors of every service, and no code refers to some of them.
set_target_properties(vorhalt-server PROPERTIES
  LINK_LIBRARY_OVERRIDE
  WHOLE_ARCHIVE,vorhalt_messages,vorhalt_health_messages,vorhalt_reflection_messages)
vorhalt_service_target(vorhalt-server)
