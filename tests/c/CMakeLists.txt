# Strict C99. Padding would be bytes that a caller cannot zero and a later field could not use.
add_executable(c_caller caller.c caller_answers.c caller_levels.c caller_mistakes.c
                        caller_versions.c)
target_link_libraries(c_caller PRIVATE vorhalt::c m)
set_target_properties(c_caller PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(c_caller PRIVATE -pedantic -Wpadded)
target_compile_definitions(c_caller PRIVATE EXPECTED_VERSION="${PROJECT_VERSION}")
vorhalt_warnings(c_caller)
add_test(NAME CApi.WorksFromC COMMAND c_caller)

add_test(NAME CApi.ExportsItsFunctionsAlone
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:vorhalt_c>
          ${PROJECT_SOURCE_DIR}/core/include/vorhalt/vorhalt.h)

vorhalt_test(c_test
  SOURCES c_test.cc chance_test.cc failing_new.cc projectiles_test.cc targets_test.cc
  LIBRARIES vorhalt::c vorhalt::core)

if(VORHALT_BUILD_SERVICE)
  target_sources(c_test PRIVATE level_file_test.cc)
  target_link_libraries(c_test PRIVATE vorhalt_wire)
endif()

# The example, which the package tests build as a project of its own.
add_executable(c_example ${PROJECT_SOURCE_DIR}/client/examples/c/aim.c)
target_link_libraries(c_example PRIVATE vorhalt::c)
set_target_properties(c_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
vorhalt_warnings(c_example)
add_test(NAME CApi.TheExampleAimsABatch COMMAND c_example)
# Straight at 60 m with 30 m/s: t = 60 / (30 cos a), where sin 2a = 9.81 * 60 / 900.
set_tests_properties(CApi.TheExampleAimsABatch PROPERTIES
  PASS_REGULAR_EXPRESSION "shot 0 hits after 2\\.1341 s\nshot 1 has no aim\n$")

add_test(NAME Bindings.HaveAllOfTheContract
         COMMAND ${PROJECT_SOURCE_DIR}/tests/dotnet/gaps_test.sh ${PROJECT_SOURCE_DIR})

# ./dev sdk check also builds this one against each packed library.
add_executable(c_aim_in_level ../sdk/aim_in_level.c)
target_link_libraries(c_aim_in_level PRIVATE vorhalt::c)
vorhalt_warnings(c_aim_in_level)
add_test(NAME CApi.AimsInALevelFile COMMAND c_aim_in_level
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/client/dotnet/example)
