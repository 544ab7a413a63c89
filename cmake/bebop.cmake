# A Parrot Bebop as Paparazzi builds for it, with floats passed in integer registers.
include(${CMAKE_CURRENT_LIST_DIR}/arm-linux.cmake)
set(CMAKE_CXX_COMPILER arm-linux-gnueabi-g++)
string(APPEND CMAKE_CXX_FLAGS_INIT " -mfloat-abi=softfp -mthumb")
