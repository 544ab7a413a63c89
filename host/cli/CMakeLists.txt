add_library(tagalong_commanding STATIC command.cpp options.cpp perceiver_options.cpp tracker_options.cpp chosen_detector.cpp cli11.cpp)
target_link_libraries(tagalong_commanding PUBLIC tagalong_host CLI11::CLI11)
target_compile_definitions(tagalong_commanding
  PUBLIC CLI11_COMPILE PRIVATE TAGALONG_VERSION="${PROJECT_VERSION}")

# Commands hold no hot loops, and their argument parsing is slow to optimise.
target_compile_options(tagalong_commanding PUBLIC -O1)

# Commands register themselves, so they are linked as objects.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_library(tagalong_commands OBJECT main.cpp ${commands})
target_link_libraries(tagalong_commands PUBLIC tagalong_commanding)

add_executable(tagalong handover.cpp)
target_link_libraries(tagalong PRIVATE tagalong_commands)
install(TARGETS tagalong)

if(NOT TAGALONG_LEARNING)
  return()
endif()

# tagalong-learn is the same program plus the learning commands and their slow-loading libraries.
file(GLOB learning CONFIGURE_DEPENDS learning/*.cpp)
add_executable(tagalong-learn ${learning})
target_link_libraries(tagalong-learn PRIVATE tagalong_commands tagalong_learning)
install(TARGETS tagalong-learn)

add_custom_target(programs DEPENDS tagalong tagalong-learn)
