# Exported firmware carries the core's own engine, so its text is compiled in: each file in the
# order of its dependencies, without the lines that only make sense among files.
function(embed name)
  set(text "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  string(REGEX REPLACE "#(pragma once|include [^\n]*)\n" "" text "${text}")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
endfunction()

set(engine
  base/math.hpp base/status.hpp base/arena.hpp base/checksum.hpp base/checksum.cpp
  image/view.hpp image/box.hpp image/camera.hpp image/camera.cpp follow/perceiver.hpp
  kernels/forms.hpp kernels/convolve.hpp kernels/convolve_tile.hpp
  network/model.hpp network/model.cpp network/engine.hpp network/engine.cpp
  network/pose.hpp network/pose.cpp)
set(core ${PROJECT_SOURCE_DIR}/core)
list(TRANSFORM engine PREPEND ${core}/)
embed(engine ${engine})
embed(plain_kernel ${core}/kernels/convolve_plain.cpp)
embed(dsp_kernel ${core}/kernels/dsp.hpp ${core}/kernels/convolve_dsp.cpp)

add_library(tagalong_learn_firmware STATIC source.cpp)
target_include_directories(tagalong_learn_firmware PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tagalong_learn_firmware PUBLIC tagalong_host)
