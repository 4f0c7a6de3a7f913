find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

# A channel with TLS, tokens and keepalive, for the client, the command line and the load generator.
add_library(vorhalt_channel STATIC src/channel.cc src/secrets.cc)
target_include_directories(vorhalt_channel PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vorhalt_channel
  PUBLIC vorhalt::core gRPC::grpc++ PRIVATE absl::strings OpenSSL::Crypto)
vorhalt_service_target(vorhalt_channel)

# The C++ client. Its public headers need only the standard library and the core's.
add_library(vorhalt_client STATIC
  src/batch_rows.cc src/batch_solver.cc
  src/batch_wire.cc
  src/client.cc
  src/intercept_batch.cc
  src/level_file.cc
  src/level_uploads.cc
  src/link.cc
)
add_library(vorhalt::client ALIAS vorhalt_client)
target_include_directories(vorhalt_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(vorhalt_client
  PUBLIC vorhalt::core PRIVATE vorhalt_channel vorhalt_wire Threads::Threads)
vorhalt_service_target(vorhalt_client)

if(VORHALT_BUILD_PROGRAMS)
  add_subdirectory(load)
  add_subdirectory(cli)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
