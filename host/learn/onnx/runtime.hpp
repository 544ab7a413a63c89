#pragma once

#include <memory>
#include <opencv2/core.hpp>
#include <string_view>
#include <vector>

namespace tagalong::network {

// A pose model in ONNX Runtime, on one thread: the independent check, and the peer to beat.
class OnnxRuntimePose {
 public:
  // Unless `optimised`, each node runs as written, not fused into one that may round otherwise.
  OnnxRuntimePose(std::string_view onnx, bool optimised);
  ~OnnxRuntimePose();

  std::vector<float> run(const cv::Mat1f& image);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace tagalong::network
