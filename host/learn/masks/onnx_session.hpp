#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace tagalong {

struct Tensor {
  std::string name;
  std::vector<int64_t> shape;  // -1 where the model leaves a size open
  bool whole_numbers = false;
  std::vector<float> values = {};
};

// An ONNX model of one input, run by ONNX Runtime. Tensors of any type come and go as floats.
class OnnxSession {
 public:
  // With 0 threads it uses every core.
  OnnxSession(const std::filesystem::path& path, int threads);
  ~OnnxSession();

  // As the model declares them.
  const Tensor& input() const { return input_; }
  const std::vector<Tensor>& outputs() const { return outputs_; }

  std::vector<Tensor> run(const std::vector<int64_t>& shape, const cv::Mat& values) const;

 private:
  struct Runtime;

  std::filesystem::path path_;
  std::unique_ptr<Runtime> runtime_;
  Tensor input_;
  std::vector<Tensor> outputs_;
};

}  // namespace tagalong
