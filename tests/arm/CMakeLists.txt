# The core's tests as one static program for Arm Linux, which ../CMakeLists.txt runs under QEMU.
cmake_minimum_required(VERSION 3.25)
project(tagalong_arm_tests LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(../../core core)

# Only the core is worth the time that optimising takes.
add_library(googletest OBJECT ${GOOGLETEST}/googletest/src/gtest-all.cc
  ${GOOGLETEST}/googlemock/src/gmock-all.cc ${GOOGLETEST}/googlemock/src/gmock_main.cc)
target_include_directories(googletest SYSTEM
  PUBLIC ${GOOGLETEST}/googletest/include ${GOOGLETEST}/googlemock/include
  PRIVATE ${GOOGLETEST}/googletest ${GOOGLETEST}/googlemock)
target_compile_options(googletest PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS ../core/*.cpp)
add_executable(core_tests ${sources})
target_compile_definitions(core_tests PRIVATE TAGALONG_EMULATED)
target_compile_options(core_tests PRIVATE -Og)
target_link_libraries(core_tests PRIVATE tagalong::core googletest)
target_link_options(core_tests PRIVATE -static)
# Some tests derive from its classes.
target_compile_options(tagalong_core PRIVATE -frtti)
