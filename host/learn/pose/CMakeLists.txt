# LibTorch's targets, without the false warnings of the Torch package that wraps them.
find_package(Caffe2 REQUIRED QUIET GLOBAL)
# at::parallel_for is inline, and runs on one thread unless its caller is built with OpenMP.
find_package(OpenMP REQUIRED GLOBAL COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_pose STATIC ${sources})
target_link_libraries(tagalong_learn_pose PUBLIC tagalong_learn_augment PRIVATE torch OpenMP::OpenMP_CXX)
# Each file parses only the operators that it names.
target_compile_definitions(tagalong_learn_pose PRIVATE AT_PER_OPERATOR_HEADERS)
