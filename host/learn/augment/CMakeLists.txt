file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_augment STATIC ${sources})
target_link_libraries(tagalong_learn_augment PUBLIC tagalong_host)
