# Builds the examples against an installed cleave. If it is not in a system folder, configure with
# -DCMAKE_PREFIX_PATH=PREFIX.
cmake_minimum_required(VERSION 3.16)
project(cleave_examples C)

find_package(cleave 0.2 REQUIRED)

foreach(name picture indices)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE cleave::cleave)
endforeach()

if(TARGET cleave::sdl)
  add_executable(window window.c)
  target_link_libraries(window PRIVATE cleave::sdl)
  file(GLOB game_sources game/*.c)
  add_executable(gems ${game_sources})
  target_link_libraries(gems PRIVATE cleave::sdl m)
endif()
