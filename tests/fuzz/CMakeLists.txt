if(VORHALT_BUILD_TESTS AND VORHALT_BUILD_SERVICE)
  option(VORHALT_BUILD_FUZZER "Build the fuzzer, which needs Clang's libFuzzer" OFF)

  vorhalt_test(corpus_test SOURCES calls.cc corpus_test.cc mutator.cc
               LIBRARIES vorhalt_wire vorhalt_test_support)
  target_compile_definitions(corpus_test PRIVATE
                             VORHALT_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
  vorhalt_service_target(corpus_test)

  # Declared in every build, so that clang-tidy finds its files.
  add_executable(fuzzer EXCLUDE_FROM_ALL calls.cc fuzzer.cc mutator.cc ../support/random.cc)
  target_link_libraries(fuzzer PRIVATE vorhalt_wire)
  vorhalt_service_target(fuzzer)
  if(VORHALT_BUILD_FUZZER)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    # Only our own code guides it. The solvers compare doubles, which libFuzzer cannot trace.
    foreach(target vorhalt_core vorhalt_wire)
      target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link
                             -fno-sanitize-coverage=trace-cmp,stack-depth)
    endforeach()
    # Instrumented kernels take minutes to compile, so only those that this processor runs are built.
    target_compile_options(vorhalt_core PRIVATE -march=native -DHWY_COMPILE_ONLY_STATIC)
  endif()
endif()

if(VORHALT_BUILD_BENCHMARKS)
  find_package(benchmark CONFIG REQUIRED)
  add_executable(worst_bench worst_bench.cc)
  target_link_libraries(worst_bench PRIVATE vorhalt_level_support benchmark::benchmark)
  vorhalt_warnings(worst_bench)
endif()
