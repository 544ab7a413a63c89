file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_person STATIC ${sources})
target_link_libraries(tagalong_learn_person PUBLIC tagalong_learn_pose)
