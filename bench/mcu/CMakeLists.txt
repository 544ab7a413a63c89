# Each source here is one bare-metal image, which bench/support/emulator.hpp runs by name.
file(GLOB workloads CONFIGURE_DEPENDS *.cpp)
foreach(source ${workloads})
  cmake_path(GET source STEM name)
  add_executable(${name}.elf ${source})
  target_link_libraries(${name}.elf PRIVATE tagalong_board)
endforeach()
