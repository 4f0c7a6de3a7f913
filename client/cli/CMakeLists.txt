find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(tinyobjloader CONFIG REQUIRED)

# Answers as pictures.
add_library(vorhalt_plot STATIC
  plot/cover.cc plot/flight_path.cc plot/layout.cc plot/scene.cc plot/section.cc plot/svg.cc
  plot/target_way.cc)
target_include_directories(vorhalt_plot PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_plot PUBLIC vorhalt::core PRIVATE absl::str_format absl::strings)
vorhalt_service_target(vorhalt_plot)

# Named columns of numbers from text.
add_library(vorhalt_table STATIC
  table/cells.cc table/doubts.cc table/header.cc table/layout.cc table/names.cc table/table.cc)
target_include_directories(vorhalt_table PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_table PUBLIC absl::statusor absl::strings)
vorhalt_service_target(vorhalt_table)

# A game's settings from its logged shots. cminpack's own CMake files differ between its packagings.
find_path(CMINPACK_INCLUDE_DIR cminpack.h PATH_SUFFIXES cminpack-1 REQUIRED)
find_library(CMINPACK_LIBRARY cminpack REQUIRED)
add_library(vorhalt_fit STATIC
  fit/chart.cc fit/clock.cc fit/doubts.cc fit/fit.cc fit/forces.cc fit/launches.cc
  fit/least_squares.cc fit/log.cc fit/model.cc fit/roundness.cc fit/rules.cc)
target_include_directories(vorhalt_fit SYSTEM PRIVATE ${CMINPACK_INCLUDE_DIR})
target_link_libraries(vorhalt_fit
  PUBLIC vorhalt::core vorhalt_table PRIVATE vorhalt_plot absl::str_format ${CMINPACK_LIBRARY})
vorhalt_service_target(vorhalt_fit)

# Files as bytes and as text.
add_library(vorhalt_files STATIC files.cc)
target_include_directories(vorhalt_files PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_files PUBLIC absl::statusor absl::strings PRIVATE ICU::uc)
vorhalt_service_target(vorhalt_files)

# Meshes and terrain from the files that artists export.
add_library(vorhalt_convert STATIC
  convert/gltf.cc convert/gltf_accessors.cc convert/gltf_file.cc convert/heightmap.cc
  convert/model.cc convert/obj.cc convert/polygon.cc)
target_link_libraries(vorhalt_convert
  PUBLIC vorhalt::core vorhalt_files
  PRIVATE absl::flat_hash_map nlohmann_json::nlohmann_json PNG::PNG TinyGLTF::TinyGLTF
          tinyobjloader::tinyobjloader_double)
# A fused multiply-add would round a vertex differently, and so change the level's id.
target_compile_options(vorhalt_convert PRIVATE -ffp-contract=off)
vorhalt_service_target(vorhalt_convert)

# All of the command line but the network.
add_library(vorhalt_cli STATIC
  arguments.cc
  batch_report.cc
  batch_row.cc
  commands.cc
  enum_names.cc
  fit_command.cc
  fit_report.cc
  flags.cc
  history.cc
  json.cc
  level_command.cc
  level_flags.cc
  level_reference.cc
  level_report.cc
  options.cc
  printable.cc
  progress.cc
  replay.cc
  report.cc
  request_flags.cc
  request_source.cc
  run.cc
  suggest.cc
  text.cc
)
target_include_directories(vorhalt_cli PUBLIC ${PROJECT_SOURCE_DIR} ../include)
target_link_libraries(vorhalt_cli
  PUBLIC vorhalt_convert vorhalt_fit vorhalt_plot vorhalt_table vorhalt_wire
         vorhalt_health_messages absl::str_format
  PRIVATE CLI11::CLI11 ICU::uc nlohmann_json::nlohmann_json)
vorhalt_service_target(vorhalt_cli)

add_executable(vorhalt main.cc)
target_link_libraries(vorhalt PRIVATE vorhalt_cli vorhalt_channel vorhalt_load)
vorhalt_warnings(vorhalt)
