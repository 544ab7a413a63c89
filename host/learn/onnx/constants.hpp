#pragma once

#include <onnx/onnx_pb.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tagalong::network {

// An attribute of `node`, or `fallback` where it has none of that name.
const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, std::string_view name);
int64_t integer_attribute(const onnx::NodeProto& node, std::string_view name, int64_t fallback);
float float_attribute(const onnx::NodeProto& node, std::string_view name, float fallback);

struct OnnxTensor {
  int type = 0;
  std::vector<int> shape;
  std::vector<float> values;
  std::vector<float> steps;  // along the first axis, where it was symmetric int8
};

// The tensors of a graph that do not depend on its input. They are decoded when asked for.
class OnnxConstants {
 public:
  // `folder` holds any external data.
  OnnxConstants(const onnx::GraphProto& graph, std::filesystem::path folder);

  // Notes the output of a node that is off the image's path.
  void add(const onnx::NodeProto& node);
  bool has(const std::string& name) const { return stored_.contains(name); }
  OnnxTensor input(const onnx::NodeProto& node, int index) const;

 private:
  OnnxTensor stored_input(const onnx::NodeProto& node, int index) const;
  OnnxTensor dequantised(const onnx::NodeProto& node) const;
  std::string external_bytes(const onnx::TensorProto& tensor) const;

  std::filesystem::path folder_;
  std::map<std::string, const onnx::TensorProto*> stored_;
  std::map<std::string, const onnx::NodeProto*> quantised_;
};

}  // namespace tagalong::network
