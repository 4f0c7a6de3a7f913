find_package(OpenSSL REQUIRED)

# A channel with TLS, tokens and keepalive, for the client, the command line and the load generator.
add_library(vorhalt_channel STATIC src/channel.cc src/secrets.cc)
target_include_directories(vorhalt_channel PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vorhalt_channel
  PUBLIC vorhalt::core gRPC::grpc++ PRIVATE absl::strings OpenSSL::Crypto)
vorhalt_service_target(vorhalt_channel)

add_subdirectory(load)
add_subdirectory(cli)
