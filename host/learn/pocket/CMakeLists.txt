find_package(Caffe2 REQUIRED QUIET)
find_library(lbfgs_library lbfgs REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_pocket STATIC ${sources})
target_link_libraries(tagalong_learn_pocket
  PUBLIC tagalong_host tagalong_learn_augment PRIVATE ${lbfgs_library} torch)
target_include_directories(tagalong_learn_pocket SYSTEM PRIVATE
  ${Caffe2_DIR}/../../../include/torch/csrc/api/include)
target_compile_options(tagalong_learn_pocket PRIVATE -fopenmp-simd)
