# Settings that all of vorhalt's own targets share.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A game's flags reach these targets too. Fast maths would change the answers and drop the checks
# for NaN, the C interface catches exceptions, and Protobuf's own build has type information.
if(MSVC)
  # The sources are UTF-8. The two warnings are about GCC's pragmas and attributes, which are hints.
  add_compile_options(/fp:precise /EHsc /GR /utf-8 /wd4068 /wd5030)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-fast-math -fexceptions $<$<COMPILE_LANGUAGE:CXX>:-frtti> -Wno-error)
endif()

if(VORHALT_SANITIZERS)
  add_compile_options(-fsanitize=${VORHALT_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VORHALT_SANITIZERS})
endif()

# Parsing the standard library is half of the time that a small file takes to compile.
function(vorhalt_precompile target)
  foreach(header IN ITEMS algorithm array cmath functional memory optional span string variant vector
                          ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

# For targets of our own code, as opposed to generated code.
function(vorhalt_warnings target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                                             $<$<BOOL:${VORHALT_WERROR}>:-Werror>)
  endif()
endfunction()
