# DigestTest alone, for a cross build. It needs no library but those that Debian has as source.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0)

# Boost's headers suit every platform, but the others in /usr/include must stay out of sight.
set(Boost_NO_BOOST_CMAKE ON)
set(Boost_INCLUDE_DIR ${CMAKE_CURRENT_BINARY_DIR}/boost)
file(MAKE_DIRECTORY ${Boost_INCLUDE_DIR})
file(CREATE_LINK /usr/include/boost ${Boost_INCLUDE_DIR}/boost SYMBOLIC)
add_subdirectory(../support support EXCLUDE_FROM_ALL)
add_subdirectory(../mesh mesh EXCLUDE_FROM_ALL)

find_package(hwy CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS ../core/digest_*.cc)
add_executable(digest_test EXCLUDE_FROM_ALL ${sources} ../core/simd_targets.cc)
target_link_libraries(digest_test PRIVATE vorhalt_mesh_support hwy::hwy gtest_main)
# So that it knows which instruction sets the core has.
target_compile_definitions(digest_test PRIVATE $<TARGET_PROPERTY:vorhalt_core,COMPILE_DEFINITIONS>)
target_compile_options(digest_test PRIVATE -Og)
