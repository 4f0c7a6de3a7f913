vorhalt_test(load_test SOURCES load_test.cc LIBRARIES vorhalt_load vorhalt_test_server)
add_dependencies(load_test vorhalt-server)
