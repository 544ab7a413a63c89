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

add_library(test_support INTERFACE)
target_link_libraries(test_support INTERFACE tagalong_bench_support)
target_compile_options(test_support INTERFACE -O0)
add_tests(host test_support)
add_tests(learn test_support tagalong_learning)
add_dependencies(host_tests programs firmware)
add_dependencies(learn_tests programs firmware)
