vorhalt_test(cli_test SOURCES cli_test.cc LIBRARIES vorhalt_cli)
