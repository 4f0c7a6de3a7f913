# Highway for WebAssembly, which has one instruction set and so needs just the headers.
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED)
  set_target_properties(hwy::hwy PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES ${VORHALT_HIGHWAY_HEADERS}
    INTERFACE_COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
endif()
