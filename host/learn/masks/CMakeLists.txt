find_package(onnxruntime REQUIRED GLOBAL)
find_package(CURL REQUIRED GLOBAL)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tagalong_learn_masks STATIC ${sources})
target_link_libraries(tagalong_learn_masks
  PUBLIC tagalong_host PRIVATE onnxruntime::onnxruntime CURL::libcurl OpenSSL::Crypto)
