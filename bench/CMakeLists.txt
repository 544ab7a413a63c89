include(ExternalProject)

# Where a cross compiler exists, the firmware is built along with everything else.
add_custom_target(firmware)
function(add_firmware toolchain compiler)
  find_program(${toolchain}_compiler ${compiler})
  if(NOT ${toolchain}_compiler OR NOT EXISTS ${PROJECT_SOURCE_DIR}/cmake/${toolchain}.cmake)
    return()
  endif()
  ExternalProject_Add(firmware-${toolchain}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${PROJECT_BINARY_DIR}/${toolchain}
    CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/cmake/${toolchain}.cmake
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    BUILD_ALWAYS ON EXCLUDE_FROM_ALL ON INSTALL_COMMAND "")
  add_dependencies(firmware firmware-${toolchain})
endfunction()
add_firmware(cortex-m4 arm-none-eabi-g++)
add_firmware(rv32imc riscv64-unknown-elf-g++)

# What benchmarks and tests share.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tagalong_bench_support STATIC ${support})
target_link_libraries(tagalong_bench_support PUBLIC tagalong_host)
target_compile_definitions(tagalong_bench_support PUBLIC
  TAGALONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TAGALONG_BUILD_DIR="${PROJECT_BINARY_DIR}")

find_package(OpenCV REQUIRED COMPONENTS calib3d objdetect tracking video)
file(GLOB suites CONFIGURE_DEPENDS suites/*.cpp)
add_executable(tagalong-bench main.cpp ${suites})
target_link_libraries(tagalong-bench PRIVATE
  tagalong_bench_support tagalong_commanding tagalong_learning
  opencv_calib3d opencv_objdetect opencv_tracking opencv_video)

add_custom_target(benchmarks ALL)
add_dependencies(benchmarks tagalong-bench firmware programs python)
