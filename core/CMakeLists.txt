find_package(hwy CONFIG REQUIRED)

add_library(vorhalt_core STATIC
  src/version.cc
)
add_library(vorhalt::core ALIAS vorhalt_core)
target_include_directories(vorhalt_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_compile_features(vorhalt_core PUBLIC cxx_std_20)
target_link_libraries(vorhalt_core PRIVATE hwy::hwy)
# A fused multiply-add rounds once where other processors round twice, so equal bits rule it out.
target_compile_options(vorhalt_core PRIVATE -ffp-contract=off -fno-math-errno)
set_source_files_properties(src/version.cc PROPERTIES
  COMPILE_DEFINITIONS VORHALT_VERSION="${PROJECT_VERSION}")
vorhalt_warnings(vorhalt_core)
