find_package(ONNX REQUIRED)
find_package(onnxruntime REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_onnx STATIC ${sources})
target_link_libraries(tagalong_learn_onnx
  PUBLIC tagalong_host ONNX::onnx_proto protobuf::libprotobuf
  PRIVATE onnxruntime::onnxruntime)
