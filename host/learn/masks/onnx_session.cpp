#include "host/learn/masks/onnx_session.hpp"

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <map>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

// OpenCV's depth for an element type. It has none for int64.
int depth_of(ONNXTensorElementDataType type) {
  static const std::map<ONNXTensorElementDataType, int> depths{
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, CV_32F},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, CV_16F},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE, CV_64F},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, CV_8U},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, CV_8U},
      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, CV_32S}};
  if (!depths.contains(type)) throw Error("ONNX element type {} is not supported", int{type});
  return depths.at(type);
}

template <class Info>
Tensor describe(std::string name, const Info& info) {
  const ONNXTensorElementDataType type = info.GetElementType();
  return {std::move(name), info.GetShape(),
          type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64 || depth_of(type) <= CV_32S};
}

Tensor declared(const std::string& name, const Ort::TypeInfo& info) {
  if (info.GetONNXType() != ONNX_TYPE_TENSOR) throw Error("{} is not a tensor", name);
  return describe(name, info.GetTensorTypeAndShapeInfo());
}

Tensor computed(const std::string& name, Ort::Value& value) {
  const auto info = value.GetTensorTypeAndShapeInfo();
  Tensor tensor = describe(name, info);
  tensor.values.resize(info.GetElementCount());
  if (info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64) {
    std::copy_n(value.GetTensorData<int64_t>(), tensor.values.size(), tensor.values.begin());
  } else if (!tensor.values.empty()) {
    cv::Mat(1, static_cast<int>(tensor.values.size()), depth_of(info.GetElementType()),
            value.GetTensorMutableRawData())
        .convertTo(tensor.values, CV_32F);
  }
  return tensor;
}

}  // namespace

struct OnnxSession::Runtime {
  Ort::Env environment{ORT_LOGGING_LEVEL_FATAL};
  Ort::Session session{nullptr};
  ONNXTensorElementDataType input_type{};
};

OnnxSession::OnnxSession(const fs::path& path, int threads)
    : path_(path), runtime_(std::make_unique<Runtime>()) {
  if (!fs::is_regular_file(path)) throw Error("{}: no such file", path);
  try {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(threads).SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL);
    Ort::Session& session = runtime_->session = {runtime_->environment, path.c_str(), options};
    if (session.GetInputCount() != 1) {
      throw Error("it has {} inputs, not one image", session.GetInputCount());
    }
    const Ort::TypeInfo input = session.GetInputTypeInfo(0);
    input_ = declared(session.GetInputNames()[0], input);
    runtime_->input_type = input.GetTensorTypeAndShapeInfo().GetElementType();
    for (const std::string& name : session.GetOutputNames()) {
      outputs_.push_back(declared(name, session.GetOutputTypeInfo(outputs_.size())));
    }
  } catch (const std::exception& error) {
    throw Error("{}: not a usable ONNX model: {}", path, trimmed(error.what()));
  }
}

OnnxSession::~OnnxSession() = default;

std::vector<Tensor> OnnxSession::run(const std::vector<int64_t>& shape,
                                     const cv::Mat& values) const {
  try {
    cv::Mat typed;
    values.convertTo(typed, depth_of(runtime_->input_type));
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    const Ort::Value input =
        Ort::Value::CreateTensor(memory, typed.data, typed.total() * typed.elemSize(), shape.data(),
                                 shape.size(), runtime_->input_type);
    const char* input_name = input_.name.c_str();
    std::vector<const char*> names;
    names.reserve(outputs_.size());
    for (const Tensor& output : outputs_) names.push_back(output.name.c_str());
    std::vector<Tensor> results;
    for (Ort::Value& value : runtime_->session.Run(Ort::RunOptions(), &input_name, &input, 1,
                                                   names.data(), names.size())) {
      results.push_back(computed(names[results.size()], value));
    }
    return results;
  } catch (const std::exception& error) {
    throw Error("{}: the model failed: {}", path_, trimmed(error.what()));
  }
}

}  // namespace tagalong
