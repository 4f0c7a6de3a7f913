# A project of its own, in C alone, that links an installed vorhalt.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)

find_package(vorhalt 0.1 REQUIRED COMPONENTS c)
add_executable(aim aim.c)
target_link_libraries(aim PRIVATE vorhalt::c)
