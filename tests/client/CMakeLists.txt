vorhalt_test(cli_test
  SOURCES cli_test.cc files_test.cc messages_test.cc plot_test.cc projectiles_test.cc
          replay_test.cc spellings_test.cc table_test.cc targets_test.cc
  LIBRARIES vorhalt_cli)
vorhalt_service_target(cli_test)

find_package(PNG REQUIRED)
vorhalt_test(cli_level_test
  SOURCES gltf_test.cc heightmap_test.cc level_calls_test.cc obj_test.cc
  LIBRARIES vorhalt_cli PNG::PNG)
target_compile_definitions(cli_level_test PRIVATE VORHALT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
vorhalt_service_target(cli_level_test)
