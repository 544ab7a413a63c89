# The core builds alone with any cross compiler: cmake -S core -B DIR --toolchain FILE
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/version.cmake)
project(tagalong_core VERSION ${TAGALONG_VERSION} LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__ARM_FEATURE_SIMD32 stdint.h TAGALONG_HAS_ARM_DSP)
check_cxx_symbol_exists(__thumb2__ stdint.h TAGALONG_HAS_THUMB2)
option(TAGALONG_HIGHWAY "Use the vectors of x86 and Arm Linux, through Highway" ${TAGALONG_HOST})
set(TAGALONG_HIGHWAY_HEADERS "" CACHE PATH "The folder above hwy/, for a target without its library")
if(TAGALONG_HIGHWAY_HEADERS)
  # With one instruction set there is nothing to dispatch, so the headers are enough.
  add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
  target_compile_options(hwy::hwy INTERFACE -idirafter${TAGALONG_HIGHWAY_HEADERS})
  target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC HWY_HEADER_ONLY)
  set(hwy_FOUND ON)
elseif(TAGALONG_HIGHWAY)
  find_package(hwy 1.2 CONFIG REQUIRED GLOBAL)
endif()

# Each kernel family has a plain definition; a target adds at most one set of tuned forms.
if(hwy_FOUND)
  set(tuned highway)
elseif(TAGALONG_HAS_ARM_DSP AND TAGALONG_HAS_THUMB2)
  set(tuned dsp)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "_(highway|dsp)\\.cpp$")
if(tuned)
  file(GLOB tuned_sources CONFIGURE_DEPENDS kernels/*_${tuned}.cpp)
endif()

add_library(tagalong_core STATIC ${sources} ${tuned_sources})
add_library(tagalong::core ALIAS tagalong_core)
set_target_properties(tagalong_core PROPERTIES EXPORT_NAME core)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
target_include_directories(tagalong_core PUBLIC
  $<BUILD_INTERFACE:${root}> $<BUILD_INTERFACE:${root}/core/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tagalong>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Without contraction, float arithmetic rounds alike on every processor.
target_compile_options(tagalong_core PRIVATE
  -fno-exceptions -fno-math-errno -ffp-contract=off -Wdouble-promotion)
if(NOT TAGALONG_HOST)
  # A C program can then link it without the C++ library.
  target_compile_options(tagalong_core PRIVATE -fno-rtti -ffunction-sections -fdata-sections)
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # Unoptimised, it would be too slow to fly.
  target_compile_options(tagalong_core PRIVATE -O3)
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL Generic)
  target_link_libraries(tagalong_core INTERFACE $<$<LINK_LANGUAGE:C>:m>)
else()
  # With no vectors, the trackers' short loops would spend a third of their instructions on looping.
  set_source_files_properties(trackers/cells.cpp trackers/kcf.cpp trackers/kcf_filter.cpp
    trackers/size_model.cpp trackers/lock_filter.cpp trackers/lock_features.cpp
    kernels/match_dsp.cpp kernels/fourier_plain.cpp PROPERTIES COMPILE_OPTIONS -funroll-loops)
  # What runs once a frame, and not once a pixel, is better small than fast.
  file(GLOB deciding follow/*.cpp link/*.cpp onboard/*.cpp)
  set_source_files_properties(${deciding} image/camera.cpp network/model.cpp network/engine.cpp
    network/person_detector.cpp trackers/lock.cpp trackers/outfit.cpp PROPERTIES COMPILE_OPTIONS -Os)
endif()
if(tuned)
  target_compile_definitions(tagalong_core PUBLIC TAGALONG_TUNED_KERNELS)
endif()
if(hwy_FOUND)
  target_link_libraries(tagalong_core PUBLIC hwy::hwy)
  # x86 keeps SSE2, AVX2 and AVX-512 with VNNI; the other targets would only lengthen the build.
  target_compile_definitions(tagalong_core PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
endif()

include(${root}/cmake/embed.cmake)
tagalong_embed(tagalong_core ${root}/models/framer.tgnn kShippedFramerModel
  core/trackers/lock_framer.hpp)
tagalong_embed(tagalong_core ${root}/models/pocket.model kShippedPocketModel
  core/trackers/pocket_model.hpp)
tagalong_embed(tagalong_core ${root}/models/person.tgnn kShippedPersonModel
  core/network/person_model.hpp)

include(install.cmake)
