# The product as a user gets it: installed, and as the pages show it.

set(programs $<TARGET_FILE_DIR:vorhalt>)
add_test(NAME Docs.EveryExampleWorks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.py ${programs})
add_test(NAME Docs.AWrongExampleIsFound
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_docs_test.sh ${programs})

# A project that knows nothing of the sanitizers cannot link what was built with them.
if(VORHALT_INSTALL AND NOT VORHALT_SANITIZERS)
  add_test(NAME Package.InstalledProjectsSolveAShot
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # The projects must use the compiler and find the libraries that this build did.
  cmake_path(CONVERT "${CMAKE_PREFIX_PATH};$ENV{CMAKE_PREFIX_PATH}" TO_NATIVE_PATH_LIST prefixes)
  set_tests_properties(Package.InstalledProjectsSolveAShot PROPERTIES ENVIRONMENT
    "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE_PREFIX_PATH=${prefixes}")
endif()

add_executable(call_cost call_cost.cc)
target_link_libraries(call_cost PRIVATE vorhalt::client vorhalt_test_support)
vorhalt_warnings(call_cost)
add_test(NAME Docs.TheCostOfACallCanBeMeasured
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/call_cost_test.sh $<TARGET_FILE:vorhalt-server>
                 $<TARGET_FILE:call_cost>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Never built: it tells clang-tidy how to read the sources of those projects.
add_library(example_projects OBJECT EXCLUDE_FROM_ALL
            client/aim.cc ${PROJECT_SOURCE_DIR}/docs/examples/aim.cc)
target_link_libraries(example_projects PRIVATE vorhalt::client)
