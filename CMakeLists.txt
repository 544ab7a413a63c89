cmake_minimum_required(VERSION 3.25)
project(tagalong VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow)

add_subdirectory(core)

if(TAGALONG_BOARD)
  add_subdirectory(ports)
  add_subdirectory(bench/mcu)
else()
  # Installing a cross compiler or an emulator makes the next build look for them again.
  file(GLOB cross_tools CONFIGURE_DEPENDS /usr/bin/*-g++ /usr/bin/qemu-*)
  enable_testing()
  add_subdirectory(host)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
