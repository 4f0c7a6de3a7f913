cmake_minimum_required(VERSION 3.25)
project(vorhalt VERSION 0.1.0 DESCRIPTION "The aiming service for video games" LANGUAGES C CXX)

option(VORHALT_BUILD_SERVICE "Build the server and the command line, which need gRPC" ON)
option(VORHALT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VORHALT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(VORHALT_WERROR "Treat warnings as errors" OFF)
set(VORHALT_SANITIZERS "" CACHE STRING "A list for -fsanitize, such as address,undefined")

include(cmake/BuildSettings.cmake)

add_subdirectory(core)
if(VORHALT_BUILD_TESTS OR VORHALT_BUILD_BENCHMARKS)
  enable_testing()
  add_subdirectory(tests)
endif()
