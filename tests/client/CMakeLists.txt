vorhalt_test(cli_test
  SOURCES cli_test.cc files_test.cc messages_test.cc plot_test.cc replay_test.cc
          spellings_test.cc table_test.cc
  LIBRARIES vorhalt_cli)
vorhalt_service_target(cli_test)
