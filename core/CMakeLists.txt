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
if(MSVC)
  # It fuses only with /fp:contract.
  target_compile_options(vorhalt_core PRIVATE /fp:precise /bigobj)
else()
  target_compile_options(vorhalt_core PRIVATE -ffp-contract=off -fno-math-errno)
  # Left alone, compilers read a Vec3 in pairs that were written singly, which stalls the processor.
  target_compile_options(vorhalt_core PRIVATE -fno-tree-slp-vectorize)
endif()
if(NOT WIN32 AND NOT APPLE)
  target_compile_options(vorhalt_core PRIVATE -fno-semantic-interposition)
endif()

# The instruction sets that get no kernels. Processors from before SSE4 get the scalar ones.
set(left_out HWY_SSSE3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  # The kernels keep vectors in structs, and SVE's have no fixed size.
  set(left_out "(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
elseif(MINGW)
  # GCC aligns the stack of Windows to 16 bytes only, too little for the vectors that it puts there.
  # With AVX2 it is enough to have the assembler use the unaligned moves.
  set(left_out "(HWY_SSSE3|HWY_AVX3)")
  target_compile_options(vorhalt_core
    PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
elseif(VORHALT_SANITIZERS AND NOT VORHALT_BUILD_FUZZER)
  # Instrumented kernels take long to compile, and all widths share their source.
  set(left_out "(HWY_SSSE3|HWY_SSE4|HWY_AVX3)")
endif()
# Highway 1.0.3 does not compile where -march=native makes AVX3_DL its baseline.
target_compile_definitions(vorhalt_core PRIVATE "HWY_DISABLED_TARGETS=(${left_out}|HWY_AVX3_DL)")
set_source_files_properties(src/api/version.cc PROPERTIES
  COMPILE_DEFINITIONS VORHALT_VERSION="${PROJECT_VERSION}")
vorhalt_precompile(vorhalt_core)
vorhalt_warnings(vorhalt_core)

add_subdirectory(src/c)
