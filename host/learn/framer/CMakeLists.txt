file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_framer STATIC ${sources})
target_link_libraries(tagalong_learn_framer PUBLIC tagalong_learn_pose PRIVATE torch)
target_compile_definitions(tagalong_learn_framer PRIVATE AT_PER_OPERATOR_HEADERS)
