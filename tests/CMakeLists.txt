set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

if(VORHALT_BUILD_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  set(VORHALT_TEST_TIMEOUT 300 CACHE STRING "Seconds that one test may take; 0 for no limit")

  # Optimizing assertions nearly doubles the time to compile them. The code under test and the
  # references are in libraries, which keep the build's own level.
  set(test_options $<$<CONFIG:Release>:-Og> -pthread)

  # The tests share its precompiled header, so it is compiled as they are.
  file(CONFIGURE OUTPUT empty.cc CONTENT "")
  add_executable(vorhalt_test_header ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
  target_link_libraries(vorhalt_test_header PRIVATE GTest::gmock GTest::gtest_main)
  target_compile_options(vorhalt_test_header PRIVATE ${test_options})
  vorhalt_precompile(vorhalt_test_header gmock/gmock.h)

  # vorhalt_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program whose cases CTest runs.
  function(vorhalt_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
    vorhalt_warnings(${name})
    target_compile_options(${name} PRIVATE ${test_options})
    target_precompile_headers(${name} REUSE_FROM vorhalt_test_header)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT ${VORHALT_TEST_TIMEOUT})
  endfunction()
endif()

add_subdirectory(support)

if(VORHALT_BUILD_TESTS)
  add_subdirectory(c)
  add_subdirectory(core)
  add_subdirectory(engines)
  add_subdirectory(projectile)
  if(VORHALT_BUILD_SERVICE)
    add_subdirectory(client)
    add_subdirectory(e2e)
    add_subdirectory(fit)
    add_subdirectory(game)
    add_subdirectory(load)
    add_subdirectory(package)
    add_subdirectory(proto)
    add_subdirectory(release)
    add_subdirectory(server)
  endif()
endif()

# These hold benchmarks, or code that benchmarks use, so they are needed without the tests too.
add_subdirectory(chance)
add_subdirectory(fuzz)
add_subdirectory(level)
add_subdirectory(mesh)
add_subdirectory(bounce)
add_subdirectory(mix)

if(VORHALT_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
