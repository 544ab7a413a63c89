# Compiles the files of scenarios/ into tagalong_host, as built_in_scenarios().
file(GLOB scenario_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenario_files})
set(scenarios "")
foreach(file ${scenario_files})
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND scenarios "    {\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT scenarios.cpp @ONLY CONTENT [[
#include "host/sim/scenario.hpp"
std::span<const tagalong::BuiltInScenario> tagalong::built_in_scenarios() {
  static const BuiltInScenario all[] = {
@scenarios@  };
  return all;
}
]])
target_sources(tagalong_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scenarios.cpp)
