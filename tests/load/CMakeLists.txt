vorhalt_test(load_test SOURCES load_test.cc ../e2e/process.cc LIBRARIES vorhalt_load)
add_dependencies(load_test vorhalt-server)
target_compile_definitions(load_test PRIVATE
  VORHALT_BIN_DIR="$<TARGET_FILE_DIR:vorhalt-server>" VORHALT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
