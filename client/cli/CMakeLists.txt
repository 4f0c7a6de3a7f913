find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)

# Answers as pictures.
add_library(vorhalt_plot STATIC plot/cover.cc plot/layout.cc plot/scene.cc plot/svg.cc)
target_include_directories(vorhalt_plot PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_plot PUBLIC vorhalt::core PRIVATE absl::str_format absl::strings)
vorhalt_service_target(vorhalt_plot)

# Named columns of numbers from text.
add_library(vorhalt_table STATIC
  table/cells.cc table/doubts.cc table/header.cc table/layout.cc table/names.cc table/table.cc)
target_include_directories(vorhalt_table PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vorhalt_table PUBLIC absl::statusor absl::strings)
vorhalt_service_target(vorhalt_table)

# All of the command line but the network.
add_library(vorhalt_cli STATIC
  arguments.cc
  batch_row.cc
  commands.cc
  enum_names.cc
  files.cc
  flags.cc
  history.cc
  json.cc
  options.cc
  printable.cc
  replay.cc
  report.cc
  request_flags.cc
  request_source.cc
  run.cc
  suggest.cc
)
target_include_directories(vorhalt_cli PUBLIC ${PROJECT_SOURCE_DIR} ../include)
target_link_libraries(vorhalt_cli
  PUBLIC vorhalt_plot vorhalt_table vorhalt_wire vorhalt_health_messages absl::str_format
  PRIVATE CLI11::CLI11 ICU::uc nlohmann_json::nlohmann_json)
vorhalt_service_target(vorhalt_cli)

add_executable(vorhalt main.cc)
target_link_libraries(vorhalt PRIVATE vorhalt_cli vorhalt_channel vorhalt_load)
vorhalt_warnings(vorhalt)
