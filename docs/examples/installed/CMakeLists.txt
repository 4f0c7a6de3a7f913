# A project that links an installed vorhalt.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

find_package(vorhalt 0.1 REQUIRED COMPONENTS core)
add_executable(aim ../aim.cc)
target_link_libraries(aim PRIVATE vorhalt::core)
