vorhalt_test(load_test SOURCES backoff_test.cc load_test.cc
  LIBRARIES vorhalt_load vorhalt_test_server)
add_dependencies(load_test vorhalt-server)

add_library(vorhalt_slow_link STATIC slow_link.cc)
target_include_directories(vorhalt_slow_link PUBLIC ${PROJECT_SOURCE_DIR})
vorhalt_warnings(vorhalt_slow_link)

# For scripts/stress.sh.
add_executable(neighbour neighbour.cc)
target_link_libraries(neighbour PRIVATE
  vorhalt::core vorhalt_messages vorhalt_slow_link gRPC::grpc++ absl::status absl::synchronization)
vorhalt_warnings(neighbour)

add_executable(level_game level_game.cc)
target_include_directories(level_game PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(level_game PRIVATE
  vorhalt::client vorhalt_messages absl::str_format absl::synchronization)
vorhalt_warnings(level_game)
