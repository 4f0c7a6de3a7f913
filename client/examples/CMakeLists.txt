# Games that aim through the client. They are built only by name, or for their tests.
add_executable(vorhalt-duel duel/duel.cc duel/field.cc duel/main.cc)
target_include_directories(vorhalt-duel PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt-duel PRIVATE vorhalt::client absl::flags_parse absl::str_format)
vorhalt_warnings(vorhalt-duel)

add_executable(vorhalt-client-example ${PROJECT_SOURCE_DIR}/docs/examples/client.cc)
target_link_libraries(vorhalt-client-example PRIVATE vorhalt::client)
vorhalt_warnings(vorhalt-client-example)

find_package(Bullet QUIET)
if(NOT BULLET_FOUND)
  return()
endif()

add_library(vorhalt_arena STATIC arena/arena.cc arena/grenade.cc arena/physics.cc arena/scene.cc
  arena/ship.cc arena/town.cc)
target_include_directories(vorhalt_arena PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(vorhalt_arena SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_link_libraries(vorhalt_arena PUBLIC vorhalt::client
  PRIVATE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
vorhalt_warnings(vorhalt_arena)

# The replay's page and script go into the program.
file(READ arena/replay.html REPLAY_HTML)
file(READ arena/replay.js REPLAY_JS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS arena/replay.html arena/replay.js)
file(CONFIGURE OUTPUT generated/replay_page.h @ONLY CONTENT [[
inline constexpr char kReplayHtml[] = R"page(@REPLAY_HTML@)page";
inline constexpr char kReplayScript[] = R"page(@REPLAY_JS@)page";
]])

add_executable(vorhalt-arena arena/main.cc arena/replay.cc arena/report.cc)
target_include_directories(vorhalt-arena SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(vorhalt-arena PRIVATE vorhalt_arena absl::flags_parse absl::str_format)
vorhalt_warnings(vorhalt-arena)
