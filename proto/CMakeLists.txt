vorhalt_generate(vorhalt_messages ROOT ${CMAKE_CURRENT_SOURCE_DIR} PROTOS
  vorhalt/v1/aim.proto
  vorhalt/v1/aiming.proto
  vorhalt/v1/batch.proto
  vorhalt/v1/bounce.proto
  vorhalt/v1/geometry.proto
  vorhalt/v1/hit_chance.proto
  vorhalt/v1/intercept.proto
  vorhalt/v1/lob.proto
  vorhalt/v1/shot.proto
  vorhalt/v1/trajectory.proto
  vorhalt/v1/world.proto
)
target_precompile_headers(vorhalt_messages PRIVATE <google/protobuf/message.h>
  <google/protobuf/extension_set.h> <google/protobuf/wire_format.h>)

vorhalt_generate(vorhalt_stubs GRPC ROOT ${CMAKE_CURRENT_SOURCE_DIR}
  PROTOS vorhalt/v1/aiming.proto)
target_link_libraries(vorhalt_stubs PUBLIC vorhalt_messages)

find_path(VORHALT_GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto
          DOC "The folder of gRPC's own protos (Debian: grpc-proto)" REQUIRED)
vorhalt_generate(vorhalt_health_messages ROOT ${VORHALT_GRPC_PROTO_DIR}
  PROTOS grpc/health/v1/health.proto)

# Request message in, response message out, with no gRPC.
add_library(vorhalt_wire STATIC
  wire/answer.cc
  wire/answer_batch.cc
  wire/batch_call.cc
  wire/level_file.cc
  wire/message_reader.cc
  wire/message_writer.cc
  wire/request_levels.cc
  wire/request_writer.cc
  wire/response_reader.cc
)
target_include_directories(vorhalt_wire PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vorhalt_wire PUBLIC vorhalt::core vorhalt_messages absl::status absl::strings)
find_package(OpenSSL REQUIRED)
target_link_libraries(vorhalt_wire PRIVATE OpenSSL::Crypto)
vorhalt_service_target(vorhalt_wire)
