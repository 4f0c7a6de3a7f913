# tests/core/digest_test.cc, on the same build of the core that the npm package holds.
set(googletest /usr/src/googletest/googletest)
set(tests ${top}/tests)

file(GLOB support CONFIGURE_DEPENDS ${tests}/support/*.cc)
list(FILTER support EXCLUDE REGEX "process\\.cc$")
file(GLOB digests CONFIGURE_DEPENDS ${tests}/core/digest_*.cc)
add_executable(digest_test ${digests} ${support} ${tests}/core/simd_targets.cc one_simd_target.cc
  ${tests}/mesh/floor_shots.cc ${tests}/mesh/soup.cc ${top}/client/examples/arena/town.cc
  ${googletest}/src/gtest-all.cc ${googletest}/src/gtest_main.cc)
set_target_properties(digest_test PROPERTIES SUFFIX .cjs)
target_include_directories(digest_test PRIVATE ${top})
target_include_directories(digest_test SYSTEM PRIVATE ${googletest} ${googletest}/include)
find_package(hwy CONFIG REQUIRED)
target_link_libraries(digest_test PRIVATE vorhalt::core hwy::hwy)
# The system's headers come last, so that only Boost is taken from them.
target_compile_options(digest_test PRIVATE -O1 -ffp-contract=off -idirafter/usr/include)
# Assertions choose the libc that the package has.
target_link_options(digest_test PRIVATE -O1 -sASSERTIONS -sSTACK_SIZE=1MB -sALLOW_MEMORY_GROWTH
                    -sEXIT_RUNTIME -Wno-version-check)
