find_package(Bullet REQUIRED)
find_package(box2d CONFIG REQUIRED)

vorhalt_test(engines_test
  SOURCES engines_test.cc real_engines.cc
  LIBRARIES vorhalt_test_support box2d::box2d ${BULLET_DYNAMICS_LIBRARY}
            ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(engines_test SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
