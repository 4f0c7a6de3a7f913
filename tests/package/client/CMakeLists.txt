# A project of its own that links every component: installed, or with VORHALT_URL fetched.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(VORHALT_URL)
  set(VORHALT_BUILD_SERVICE ON)
  include(FetchContent)
  FetchContent_Declare(vorhalt GIT_REPOSITORY ${VORHALT_URL} GIT_TAG ${VORHALT_TAG})
  FetchContent_MakeAvailable(vorhalt)
else()
  find_package(vorhalt REQUIRED COMPONENTS core c client)
endif()
add_executable(aim aim.cc)
target_link_libraries(aim PRIVATE vorhalt::client vorhalt::c)
