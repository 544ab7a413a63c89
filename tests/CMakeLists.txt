find_package(GTest REQUIRED)
include(GoogleTest)

function(add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main ${ARGN})
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60)
endfunction()

# The core's tests run on a second build of it, under the sanitizers.
get_target_property(core_sources tagalong_core SOURCES)
add_library(sanitized_core STATIC ${core_sources})
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES
    INTERFACE_INCLUDE_DIRECTORIES INTERFACE_COMPILE_DEFINITIONS INTERFACE_LINK_LIBRARIES)
  get_property(value TARGET tagalong_core PROPERTY ${property})
  set_property(TARGET sanitized_core PROPERTY ${property} ${value})
endforeach()
set_target_properties(sanitized_core PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(sanitized_core PUBLIC ${sanitizers} -O1 -g1)
target_link_options(sanitized_core PUBLIC ${sanitizers})
add_tests(core sanitized_core)

# So do the links' protocols, which need no socket, in simulated time.
set(protocols autopilot cpx crazyflie crazyflie_log crazyflie_stand_in mavlink mavlink_stand_in
  paparazzi paparazzi_stand_in platforms preflight steering steps url ../io/text ../io/files
  ../io/interrupt)
list(TRANSFORM protocols REPLACE ".+" "${PROJECT_SOURCE_DIR}/host/link/\\0.cpp")
add_library(sanitized_links STATIC ${protocols})
set_target_properties(sanitized_links PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(sanitized_links PUBLIC sanitized_core fmt::fmt PRIVATE mavlink::headers)
add_tests(link sanitized_links)

add_executable(use_core data/use_core.c)
set_target_properties(use_core PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(use_core PRIVATE -pedantic-errors)
target_link_libraries(use_core PRIVATE tagalong::core)
add_test(NAME core.TheCInterfaceWorksFromC99 COMMAND use_core)

add_library(test_support INTERFACE)
target_link_libraries(test_support INTERFACE tagalong_bench_support)
target_compile_options(test_support INTERFACE -O0)
target_compile_definitions(test_support INTERFACE TAGALONG_TESTS)
add_tests(host test_support)
add_tests(learn test_support tagalong_learning)
add_dependencies(host_tests programs firmware)
add_dependencies(learn_tests programs firmware)

# The core's tests again on Arm Linux, under user-mode QEMU.
include(ExternalProject)
find_path(googletest_sources googletest/src/gtest-all.cc PATHS /usr/src/googletest)
find_path(highway_headers hwy/highway.h REQUIRED)
function(add_arm_tests processor triplet cpu)
  set(name ${processor}-linux)
  find_program(${name}_compiler ${triplet}-g++)
  find_program(${name}_emulator qemu-${processor})
  if(NOT ${name}_compiler OR NOT ${name}_emulator OR NOT googletest_sources)
    add_test(NAME ${name}.core
      COMMAND ${CMAKE_COMMAND} -E echo "On Debian: apt install g++-${triplet} qemu-user googletest")
    set_tests_properties(${name}.core PROPERTIES SKIP_REGULAR_EXPRESSION "apt install")
    return()
  endif()
  ExternalProject_Add(${name}-tests
    SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/arm
    BINARY_DIR ${PROJECT_BINARY_DIR}/${name}
    CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/cmake/${name}.cmake -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
      -DGOOGLETEST=${googletest_sources} ${ARGN}
    BUILD_ALWAYS ON INSTALL_COMMAND "")
  add_test(NAME ${name}.core
    COMMAND ${${name}_emulator} -cpu ${cpu} ${PROJECT_BINARY_DIR}/${name}/core_tests --gtest_brief=1)
endfunction()
add_arm_tests(arm arm-linux-gnueabihf cortex-a9)
add_arm_tests(aarch64 aarch64-linux-gnu cortex-a53 -DTAGALONG_HIGHWAY_HEADERS=${highway_headers})

find_package(Python REQUIRED)
add_test(NAME python.module COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/python)
set_tests_properties(python.module PROPERTIES
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_NUM_THREADS=1"
  SKIP_REGULAR_EXPRESSION "\n[0-9]+ passed, [0-9]+ skipped")
