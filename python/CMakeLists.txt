find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB nanobind_hint ${CMAKE_PREFIX_PATH}/lib/python3.*/site-packages/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_hint})

# The build's python/ folder holds the whole package, for PYTHONPATH and for the wheel.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tagalong)
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(_native PRIVATE tagalong_learn_augment)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(_native PRIVATE TAGALONG_VERSION="${PROJECT_VERSION}")
# Debian keeps part of Python's headers there, where the environment's compiler does not look.
if(Python_INCLUDE_DIRS MATCHES "^/usr/include")
  target_compile_options(nanobind-static PUBLIC -idirafter/usr/include)
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tagalong/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
nanobind_add_stub(python MODULE tagalong._native PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR}
  OUTPUT ${package}/_native.pyi MARKER_FILE ${package}/py.typed DEPENDS _native)

if(SKBUILD)
  install(FILES _tagalong_command.py DESTINATION . COMPONENT wheel)
  install(FILES ${modules} ${package}/_native.pyi ${package}/py.typed
    DESTINATION tagalong COMPONENT wheel)
  install(TARGETS _native DESTINATION tagalong COMPONENT wheel)
  install(TARGETS tagalong DESTINATION tagalong/bin COMPONENT wheel)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND \"${Python_EXECUTABLE}\" \"${CMAKE_CURRENT_SOURCE_DIR}/backend/bundle.py\"
      \"$ENV{TAGALONG_ENV}\" lib bin/tagalong $<TARGET_FILE_NAME:_native>
    WORKING_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/tagalong\")" COMPONENT wheel)
endif()
