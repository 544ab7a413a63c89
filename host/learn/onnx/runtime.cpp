#include "host/learn/onnx/runtime.hpp"

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <array>

namespace tagalong::network {

struct OnnxRuntimePose::Session {
  Ort::Env environment{ORT_LOGGING_LEVEL_ERROR};
  Ort::Session session{nullptr};
  Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::string input;
  std::string output;
};

OnnxRuntimePose::OnnxRuntimePose(std::string_view onnx, bool optimised)
    : session_(std::make_unique<Session>()) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.SetGraphOptimizationLevel(optimised ? ORT_ENABLE_ALL : ORT_DISABLE_ALL);
  session_->session = Ort::Session(session_->environment, onnx.data(), onnx.size(), options);
  session_->input = session_->session.GetInputNames().at(0);
  session_->output = session_->session.GetOutputNames().at(0);
}

OnnxRuntimePose::~OnnxRuntimePose() = default;

std::vector<float> OnnxRuntimePose::run(const cv::Mat1f& image) {
  const std::array<int64_t, 4> shape{1, 1, image.rows, image.cols};
  const Ort::Value input = Ort::Value::CreateTensor<float>(
      session_->memory, const_cast<float*>(image[0]), image.total(), shape.data(), shape.size());
  const char* input_name = session_->input.c_str();
  const char* output_name = session_->output.c_str();
  const auto outputs = session_->session.Run({}, &input_name, &input, 1, &output_name, 1);
  const auto* values = outputs[0].GetTensorData<float>();
  return {values, values + outputs[0].GetTensorTypeAndShapeInfo().GetElementCount()};
}

}  // namespace tagalong::network
