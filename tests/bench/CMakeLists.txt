find_package(benchmark CONFIG REQUIRED)
find_package(GSL REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(Boost 1.74 REQUIRED)

add_library(vorhalt_bench_support STATIC gsl_intercept.cc gsl_shooting.cc workloads.cc)
target_link_libraries(vorhalt_bench_support
  PUBLIC vorhalt_test_support benchmark::benchmark PRIVATE GSL::gsl Boost::headers)
vorhalt_warnings(vorhalt_bench_support)

add_executable(solver_bench path_batch.cc solver_bench.cc varying_shots.cc)
target_link_libraries(solver_bench PRIVATE vorhalt_bench_support hwy::hwy)
vorhalt_warnings(solver_bench)

add_executable(cover_bench cover_bench.cc)
target_link_libraries(cover_bench PRIVATE vorhalt_bench_support vorhalt_level_support)
vorhalt_warnings(cover_bench)

if(TARGET vorhalt-server)
  add_executable(server_bench server_bench.cc)
  target_link_libraries(server_bench PRIVATE vorhalt_bench_support vorhalt_test_process
                                             vorhalt_wire vorhalt_stubs absl::synchronization)
  add_dependencies(server_bench vorhalt-server)
  vorhalt_warnings(server_bench)
endif()

if(TARGET vorhalt-server)
  find_package(Bullet REQUIRED)
  find_library(EMBREE embree3 REQUIRED)
  add_executable(level_bench embree_rays.cc level_bench.cc ../mesh/bullet_mesh.cc)
  target_include_directories(level_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(level_bench PRIVATE vorhalt_mesh_support vorhalt_read_level
    vorhalt_test_process vorhalt_client vorhalt_wire vorhalt_stubs benchmark::benchmark absl::strings
    absl::synchronization ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY} ${EMBREE})
  add_dependencies(level_bench vorhalt-server)
  vorhalt_warnings(level_bench)
endif()
