cmake_minimum_required(VERSION 3.25)
project(vorhalt VERSION 0.1.0 DESCRIPTION "The aiming service for video games" LANGUAGES C CXX)

# Inside another project the defaults give vorhalt::core and vorhalt::c alone.
include(CMakeDependentOption)
option(VORHALT_BUILD_SERVICE "Build what needs gRPC: the client, and with it the programs"
       ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(VORHALT_BUILD_PROGRAMS "Build the server and the command line"
                       ${PROJECT_IS_TOP_LEVEL} VORHALT_BUILD_SERVICE OFF)
option(VORHALT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VORHALT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(VORHALT_BUILD_CROSS_TESTS "Build DigestTest alone, in place of the tests" OFF)
option(VORHALT_INSTALL "Make the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(VORHALT_WERROR "Treat warnings as errors" OFF)
set(VORHALT_SANITIZERS "" CACHE STRING "A list for -fsanitize, such as address,undefined")

if(VORHALT_BUILD_TESTS AND VORHALT_BUILD_SERVICE AND NOT VORHALT_BUILD_PROGRAMS)
  message(FATAL_ERROR "The client's tests run the server. "
                      "Set VORHALT_BUILD_PROGRAMS=ON or VORHALT_BUILD_TESTS=OFF.")
endif()

include(cmake/BuildSettings.cmake)

add_subdirectory(core)
if(VORHALT_BUILD_SERVICE)
  include(cmake/Protos.cmake)
  add_subdirectory(proto)
  if(VORHALT_BUILD_PROGRAMS)
    add_subdirectory(server)
  endif()
  add_subdirectory(client)
endif()
if(VORHALT_INSTALL)
  include(cmake/Install.cmake)
endif()
if(VORHALT_BUILD_TESTS OR VORHALT_BUILD_BENCHMARKS)
  enable_testing()
  add_subdirectory(tests)
elseif(VORHALT_BUILD_CROSS_TESTS)
  add_subdirectory(tests/sdk)
endif()
