find_package(benchmark CONFIG REQUIRED)
find_package(GSL REQUIRED)

add_executable(solver_bench gsl_intercept.cc solver_bench.cc)
target_link_libraries(solver_bench PRIVATE vorhalt_test_support benchmark::benchmark GSL::gsl)
vorhalt_warnings(solver_bench)

add_executable(cover_bench cover_bench.cc)
target_link_libraries(cover_bench PRIVATE vorhalt_level_support benchmark::benchmark)
vorhalt_warnings(cover_bench)
