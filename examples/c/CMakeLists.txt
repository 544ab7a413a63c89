cmake_minimum_required(VERSION 3.25)
project(follow LANGUAGES C CXX)

# Either -DTAGALONG_SOURCE=a checkout, or -DCMAKE_PREFIX_PATH=where it is installed.
if(TAGALONG_SOURCE)
  add_subdirectory(${TAGALONG_SOURCE} tagalong EXCLUDE_FROM_ALL)
else()
  find_package(tagalong 0.1 REQUIRED)
endif()

add_executable(follow_c follow.c)
target_link_libraries(follow_c PRIVATE tagalong::core)

add_executable(follow_cpp follow.cpp)
target_link_libraries(follow_cpp PRIVATE tagalong::core)
