# A project that builds vorhalt with itself. Configure it with -DVORHALT_URL=... -DVORHALT_TAG=...
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(vorhalt GIT_REPOSITORY ${VORHALT_URL} GIT_TAG ${VORHALT_TAG})
FetchContent_MakeAvailable(vorhalt)
add_executable(aim ../aim.cc)
target_link_libraries(aim PRIVATE vorhalt::core)
