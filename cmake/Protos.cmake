# Finds Protobuf and gRPC, and generates C++ from .proto files.

# Debian's Protobuf has no config file, and newer releases are right only through theirs.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)

option(VORHALT_UNITY_BUILD "Compile the files of each service target as one" ON)

# Builds all generated sources and compiles none, which is all that clang-tidy needs.
add_custom_target(vorhalt_generated)

# vorhalt_generate(NAME [GRPC] ROOT DIR PROTOS ...): a library of the messages in PROTOS, or with
# GRPC of their services. PROTOS are relative to ROOT, as in an import.
function(vorhalt_generate name)
  cmake_parse_arguments(ARG "GRPC" "ROOT" "PROTOS" ${ARGN})
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  if(ARG_GRPC)
    set(suffix .grpc.pb)
    set(options --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    set(runtime gRPC::grpc++)
  else()
    set(suffix .pb)
    set(options --cpp_out=${out})
    set(runtime protobuf::libprotobuf)
  endif()

  list(TRANSFORM ARG_PROTOS PREPEND ${ARG_ROOT}/ OUTPUT_VARIABLE inputs)
  list(TRANSFORM ARG_PROTOS REPLACE "(.+)\\.proto$" "${out}/\\1${suffix}.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM sources REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc -I ${ARG_ROOT} ${options} ${inputs}
    DEPENDS ${inputs}
    COMMENT "Generating ${name}"
    VERBATIM)
  add_custom_target(${name}_sources DEPENDS ${sources} ${headers})
  add_dependencies(vorhalt_generated ${name}_sources)

  add_library(${name} STATIC ${sources})
  add_dependencies(${name} ${name}_sources)
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${name} PUBLIC ${runtime})
endfunction()

# For targets of our own code that include Protobuf or gRPC. Those headers take most of the time to
# compile, so the target's files are compiled as one.
function(vorhalt_service_target target)
  vorhalt_warnings(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${VORHALT_UNITY_BUILD}
                                             UNITY_BUILD_BATCH_SIZE 0)
endfunction()
