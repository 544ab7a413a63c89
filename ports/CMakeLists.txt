# The board named by the toolchain file supplies start-up code, link.ld and its half of board.hpp.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${TAGALONG_BOARD}/*.cpp)
add_library(tagalong_board OBJECT ${sources})
target_link_libraries(tagalong_board PUBLIC tagalong::core)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/${TAGALONG_BOARD}/link.ld)
target_link_options(tagalong_board PUBLIC -nostartfiles -T${script} -Wl,--gc-sections)
set_property(TARGET tagalong_board PROPERTY INTERFACE_LINK_DEPENDS ${script})

if(TAGALONG_BOARD STREQUAL stm32f405)
  file(GLOB sources CONFIGURE_DEPENDS stereoboard/*.cpp)
  add_executable(stereoboard.elf ${sources})
  target_link_libraries(stereoboard.elf PRIVATE tagalong_board)
endif()
