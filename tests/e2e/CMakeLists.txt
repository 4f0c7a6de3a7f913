vorhalt_test(e2e_test
  SOURCES bounce_test.cc cases_test.cc programs_test.cc rpc_test.cc
  LIBRARIES vorhalt_test_server vorhalt_wire vorhalt_stubs)
vorhalt_service_target(e2e_test)
add_dependencies(e2e_test vorhalt vorhalt-server)

vorhalt_test(client_test
  SOURCES client_calls_test.cc client_faults_test.cc client_levels_test.cc
          client_projectiles_test.cc client_security_test.cc client_targets_test.cc client_test.cc
          client_uploads_test.cc
  LIBRARIES vorhalt::client vorhalt_test_server vorhalt_test_support vorhalt_wire vorhalt_stubs)
vorhalt_service_target(client_test)
add_dependencies(client_test vorhalt vorhalt-server)
