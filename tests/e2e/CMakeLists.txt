vorhalt_test(e2e_test
  SOURCES process.cc programs_test.cc rpc_test.cc
  LIBRARIES vorhalt_wire vorhalt_stubs)
vorhalt_service_target(e2e_test)
add_dependencies(e2e_test vorhalt vorhalt-server)
target_compile_definitions(e2e_test PRIVATE
  VORHALT_BIN_DIR="$<TARGET_FILE_DIR:vorhalt>" VORHALT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
