# The core as a WebAssembly module. scripts/npm.sh configures this with Emscripten.
cmake_minimum_required(VERSION 3.25)
project(vorhalt_wasm LANGUAGES C CXX)

set(VORHALT_HIGHWAY_HEADERS "" CACHE PATH "The folder that holds hwy/, of Highway 1.4 or later")
set(hwy_DIR ${CMAKE_CURRENT_SOURCE_DIR}/hwy)
cmake_path(SET top NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-msimd128)
# Starting em++ takes about as long as compiling a file. So Clang gets its flags, and runs alone.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} --cflags OUTPUT_VARIABLE flags
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config LLVM_ROOT OUTPUT_VARIABLE llvm
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE <CMAKE_CXX_COMPILER> "\"${llvm}/clang++\" ${flags}" CMAKE_CXX_COMPILE_OBJECT
               "${CMAKE_CXX_COMPILE_OBJECT}")

add_subdirectory(${top} vorhalt EXCLUDE_FROM_ALL)
set_target_properties(vorhalt_core PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# Parsing these would otherwise take half of the build's time.
set(standard_headers <algorithm> <array> <atomic> <cmath> <functional> <memory> <optional> <span>
                     <string> <variant> <vector>)
target_precompile_headers(vorhalt_core PRIVATE ${standard_headers})
# The core throws only std::bad_alloc. Here that is a trap, and the loader starts a new instance.
target_compile_options(vorhalt_core PRIVATE -fno-exceptions -fno-rtti
                                            -Wno-unused-command-line-argument)

set(VORHALT_GENERATED "" CACHE PATH "The folder in which tools/generate.js has left fields.h")
add_executable(vorhalt batch.cc exports.cc levels.cc sha256.cc)
set_target_properties(vorhalt PROPERTIES SUFFIX .wasm UNITY_BUILD ON)
target_include_directories(vorhalt PRIVATE . ${VORHALT_GENERATED})
target_link_libraries(vorhalt PRIVATE vorhalt::core)
target_compile_options(vorhalt PRIVATE -fno-exceptions -fno-rtti -Werror=switch)
vorhalt_warnings(vorhalt)
set(exports NewJob RequestData DeleteJob Start AddLevel RemoveLevel Step SecondsLeft Code ReplyData
            ReplySize)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)
# No JavaScript comes with it.
target_link_options(vorhalt PRIVATE --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=${exports}
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -Wno-version-check)
# The stack lies at the start of the memory, so that an overflow traps and overwrites nothing.
target_link_options(vorhalt PRIVATE -sSTACK_SIZE=1MB -Wl,--stack-first)
# conda-forge's Emscripten comes with this build of libc, which differs only by its assertions.
# The other would take a minute to compile.
target_link_options(vorhalt PRIVATE -nolibc)
target_link_libraries(vorhalt PRIVATE c-debug malloc noexit)

option(VORHALT_WASM_DIGEST "Also offer digest_test, for Node" OFF)
if(VORHALT_WASM_DIGEST)
  add_subdirectory(${top}/tests/npm/digest digest)
endif()
