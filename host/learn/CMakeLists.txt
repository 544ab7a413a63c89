# One library per folder, so that each heavy dependency reaches only the code that needs it.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
add_library(tagalong_learning INTERFACE)
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  add_subdirectory(${name})
  target_link_libraries(tagalong_learning INTERFACE tagalong_learn_${name})
endforeach()
