# Runs the real programs, for any test.
add_library(vorhalt_test_process STATIC process.cc)
target_include_directories(vorhalt_test_process PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_test_process PUBLIC GTest::gtest)
target_compile_definitions(vorhalt_test_process PUBLIC
  VORHALT_BIN_DIR="$<TARGET_FILE_DIR:vorhalt>" VORHALT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
vorhalt_warnings(vorhalt_test_process)

vorhalt_test(e2e_test
  SOURCES programs_test.cc rpc_test.cc
  LIBRARIES vorhalt_test_process vorhalt_wire vorhalt_stubs)
vorhalt_service_target(e2e_test)
add_dependencies(e2e_test vorhalt vorhalt-server)

vorhalt_test(client_test
  SOURCES client_faults_test.cc client_security_test.cc client_test.cc
  LIBRARIES vorhalt::client vorhalt_test_process vorhalt_test_support vorhalt_wire vorhalt_stubs)
vorhalt_service_target(client_test)
add_dependencies(client_test vorhalt vorhalt-server)
