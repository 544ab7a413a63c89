cmake_minimum_required(VERSION 3.25)
include(cmake/version.cmake)
project(tagalong VERSION ${TAGALONG_VERSION} LANGUAGES C CXX)

# Inside another project, or for a board, the default is the core alone.
include(CMakeDependentOption)
cmake_dependent_option(TAGALONG_HOST "Build the tagalong program and the Python module"
  ${PROJECT_IS_TOP_LEVEL} "NOT TAGALONG_BOARD" OFF)
option(TAGALONG_LEARNING "With them, build tagalong-learn, the tests and the benchmarks" ON)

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
elseif(TAGALONG_HOST)
  add_subdirectory(host)
  add_subdirectory(python)
endif()

if(TAGALONG_HOST AND TAGALONG_LEARNING)
  # Installing a cross compiler or an emulator makes the next build look for them again.
  file(GLOB cross_tools CONFIGURE_DEPENDS /usr/bin/*-g++ /usr/bin/qemu-*)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
  foreach(target tagalong_host tagalong_commands tagalong-learn tagalong_bench_support
      tagalong-bench host_tests learn_tests)
    target_precompile_headers(${target} PRIVATE cmake/common_headers.hpp)
  endforeach()
endif()
