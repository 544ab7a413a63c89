find_package(OpenCV REQUIRED GLOBAL COMPONENTS core imgproc imgcodecs videoio)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(CLI11 REQUIRED GLOBAL)
find_package(indicators REQUIRED GLOBAL)
find_package(OpenSSL REQUIRED GLOBAL COMPONENTS Crypto)
find_package(embree 4 REQUIRED GLOBAL)
find_package(assimp REQUIRED GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/mavlink.cmake)

find_library(avformat avformat REQUIRED)
find_library(avcodec avcodec REQUIRED)
find_library(avutil avutil REQUIRED)
find_library(swscale swscale REQUIRED)

# Everything that tracking and flying need. It links neither LibTorch nor ONNX Runtime.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/host/(cli|learn)/[^/]*$")
add_library(tagalong_host STATIC ${sources})
target_link_libraries(tagalong_host
  PUBLIC tagalong::core opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE opencv_imgcodecs opencv_videoio indicators::indicators OpenSSL::Crypto
    embree assimp::assimp
    ${avformat} ${avcodec} ${avutil} ${swscale})
tagalong_embed(tagalong_host ${CMAKE_CURRENT_SOURCE_DIR}/replay/player.html kPlayer
  host/replay/player.hpp)
# Only these files see the generated headers.
add_dependencies(tagalong_host mavlink_headers)
set_source_files_properties(link/mavlink.cpp link/mavlink_stand_in.cpp
  PROPERTIES COMPILE_OPTIONS "-isystem;${mavlink_folder}")

include(${PROJECT_SOURCE_DIR}/cmake/scenarios.cmake)

if(TAGALONG_LEARNING)
  add_subdirectory(learn)
else()
  add_subdirectory(learn/augment)
endif()
add_subdirectory(cli)

# The Python module links these. Without the option, calls within them could not be inlined.
foreach(library tagalong_core tagalong_host tagalong_learn_augment)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${library} PRIVATE
    $<$<BOOL:$<TARGET_PROPERTY:POSITION_INDEPENDENT_CODE>>:-fno-semantic-interposition>)
endforeach()
