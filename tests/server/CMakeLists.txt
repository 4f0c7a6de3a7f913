# scripts/tsan.sh compiles the same files.
vorhalt_test(scheduling_test
  SOURCES admission_test.cc cpus_test.cc output_queue_test.cc pool_test.cc sharing_test.cc
          transfer_monitor_test.cc
  LIBRARIES vorhalt_scheduling)
vorhalt_service_target(scheduling_test)

vorhalt_test(server_test
  SOURCES capture_test.cc discovery_test.cc host_test.cc levels_test.cc lifecycle_test.cc
          neighbours_test.cc overload_test.cc security_test.cc
  LIBRARIES vorhalt_test_server vorhalt_wire vorhalt_stubs vorhalt_reflection_messages
            vorhalt_slow_link)
vorhalt_service_target(server_test)
add_dependencies(server_test vorhalt vorhalt-server)
