vorhalt_test(fit_test
  SOURCES command_test.cc fit_test.cc real_engines_test.cc
  LIBRARIES vorhalt_fit vorhalt_test_engines vorhalt_test_process)
add_dependencies(fit_test vorhalt)
# Compiles the files as one, so that GoogleTest's headers are read once.
vorhalt_service_target(fit_test)
