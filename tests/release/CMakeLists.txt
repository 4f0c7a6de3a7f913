# The release's example programs, built against today's library. `./dev freeze` writes frozen/.
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/frozen)

# release_program(NAME SOURCES LIBRARY...): one of the programs that release_test runs.
function(release_program name sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  # caller.c compares this with the version that the library reports.
  target_compile_definitions(${name} PRIVATE EXPECTED_VERSION="${PROJECT_VERSION}")
  vorhalt_warnings(${name})
  add_dependencies(release_test ${name})
endfunction()

vorhalt_test(release_test SOURCES release_test.cc LIBRARIES vorhalt_test_server)
target_compile_definitions(release_test PRIVATE VORHALT_PROGRAMS="$<TARGET_FILE_DIR:release_test>")
add_dependencies(release_test vorhalt-server)

# Source compatibility: compiled with today's headers.
release_program(release_core ${frozen}/docs/examples/aim.cc vorhalt::core)
release_program(release_client ${frozen}/docs/examples/client.cc vorhalt::client)
release_program(release_c_example ${frozen}/client/examples/c/aim.c vorhalt::c)
file(GLOB caller_parts CONFIGURE_DEPENDS ${frozen}/tests/c/caller_*.c)
release_program(release_c_caller "${frozen}/tests/c/caller.c;${caller_parts}" vorhalt::c m)

# Binary compatibility: compiled with the release's headers, and linked to today's shared library.
add_library(release_c_headers INTERFACE)
target_include_directories(release_c_headers INTERFACE ${frozen}/core/include)
target_link_libraries(release_c_headers INTERFACE $<LINK_ONLY:vorhalt::c>)
release_program(release_c_example_binary ${frozen}/client/examples/c/aim.c release_c_headers)

# One part of caller.c appends a field to a struct and expects the library not to know it. That
# holds only with the library's own headers, since a later library may have a field there. So that
# part runs in release_c_caller alone.
file(READ ${frozen}/tests/c/caller.c caller)
string(REPLACE "ServesANewerCaller();" "(void)ServesANewerCaller;" caller "${caller}")
file(CONFIGURE OUTPUT caller.c CONTENT "@caller@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${frozen}/tests/c/caller.c)
release_program(release_c_caller_binary "${CMAKE_CURRENT_BINARY_DIR}/caller.c;${caller_parts}"
                release_c_headers m)
target_include_directories(release_c_caller_binary PRIVATE ${frozen}/tests/c)
