vorhalt_test(game_test
  SOURCES game_test.cc
  LIBRARIES vorhalt_arena vorhalt_test_server absl::strings)
add_dependencies(game_test vorhalt-arena vorhalt-client-example vorhalt-duel vorhalt-server)
