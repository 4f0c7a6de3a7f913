find_package(Bullet REQUIRED)
find_package(box2d CONFIG REQUIRED)

# Where ./dev installs the engines that run under Node.
set(node_modules ${PROJECT_SOURCE_DIR}/build/tools/engines/node_modules)

add_library(vorhalt_test_engines STATIC real_engines.cc)
target_include_directories(vorhalt_test_engines SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_compile_definitions(vorhalt_test_engines PRIVATE VORHALT_NODE_MODULES="${node_modules}")
target_link_libraries(vorhalt_test_engines
  PUBLIC vorhalt_test_support GTest::gtest
  PRIVATE box2d::box2d ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY}
          ${BULLET_MATH_LIBRARY})
vorhalt_warnings(vorhalt_test_engines)

# The scripts run from a copy, which keeps fetched code and Godot's caches out of the checkout.
if(TARGET vorhalt_test_process)
  foreach(file IN ITEMS
      node/fly.js node/havok.js node/jolt.js node/package.json node/rapier.js node/shot.js
      godot/fly.gd godot/godot_physics/project.godot godot/jolt/project.godot)
    configure_file(${file} ${file} COPYONLY)
  endforeach()
  file(CREATE_LINK ${node_modules} ${CMAKE_CURRENT_BINARY_DIR}/node/node_modules SYMBOLIC)
  target_sources(vorhalt_test_engines PRIVATE scripted_engines.cc)
  target_compile_definitions(vorhalt_test_engines
    PRIVATE VORHALT_ENGINE_SCRIPTS="${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(vorhalt_test_engines PRIVATE vorhalt_test_process)
endif()

vorhalt_test(engines_test SOURCES engines_test.cc LIBRARIES vorhalt_test_engines)
