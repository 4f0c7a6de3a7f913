find_package(hwy CONFIG REQUIRED)

add_library(vorhalt_core STATIC)
foreach(room math motion dynamics collide solve/general solve/fast solve/varying aim chance bounce
        check api)
  add_subdirectory(src/${room})
endforeach()
add_library(vorhalt::core ALIAS vorhalt_core)
target_include_directories(vorhalt_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_compile_features(vorhalt_core PUBLIC cxx_std_20)
target_link_libraries(vorhalt_core PRIVATE hwy::hwy)
# A fused multiply-add rounds once where other processors round twice, so equal bits rule it out.
target_compile_options(vorhalt_core PRIVATE -ffp-contract=off -fno-math-errno)
# Left alone, compilers read a Vec3 in pairs that were written singly, which stalls the processor.
target_compile_options(vorhalt_core PRIVATE -fno-tree-slp-vectorize -fno-semantic-interposition)
# Processors from before SSE4 get the scalar kernels.
set(left_out HWY_SSSE3)
if(VORHALT_SANITIZERS AND NOT VORHALT_BUILD_FUZZER)
  # Instrumented kernels take long to compile, and all widths share their source.
  set(left_out "(HWY_SSSE3|HWY_SSE4|HWY_AVX3)")
endif()
target_compile_definitions(vorhalt_core PRIVATE HWY_DISABLED_TARGETS=${left_out})
set_source_files_properties(src/api/version.cc PROPERTIES
  COMPILE_DEFINITIONS VORHALT_VERSION="${PROJECT_VERSION}")
vorhalt_precompile(vorhalt_core)
vorhalt_warnings(vorhalt_core)

add_subdirectory(src/c)
