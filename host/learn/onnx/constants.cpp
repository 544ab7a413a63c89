#include "host/learn/onnx/constants.hpp"

#include <algorithm>
#include <cstring>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong::network {
namespace {

constexpr int64_t kMaxValues = 1 << 25;

template <class Stored, class Listed>
std::vector<float> decode(const std::string& raw, const Listed& listed) {
  if (raw.empty()) return {listed.begin(), listed.end()};
  std::vector<Stored> values(raw.size() / sizeof(Stored));
  std::copy_n(raw.data(), values.size() * sizeof(Stored), reinterpret_cast<char*>(values.data()));
  return {values.begin(), values.end()};
}

std::vector<float> values_of(const onnx::TensorProto& tensor, const std::string& raw) {
  switch (tensor.data_type()) {
    case onnx::TensorProto::FLOAT:
      return decode<float>(raw, tensor.float_data());
    case onnx::TensorProto::INT8:
      return decode<int8_t>(raw, tensor.int32_data());
    case onnx::TensorProto::UINT8:
      return decode<uint8_t>(raw, tensor.int32_data());
    case onnx::TensorProto::INT32:
      return decode<int32_t>(raw, tensor.int32_data());
    default:
      throw Error("{:?} is not float32, int8, uint8 or int32", tensor.name());
  }
}

}  // namespace

const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, std::string_view name) {
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == name) return &attribute;
  }
  return nullptr;
}

int64_t integer_attribute(const onnx::NodeProto& node, std::string_view name, int64_t fallback) {
  const onnx::AttributeProto* attribute = find_attribute(node, name);
  return attribute != nullptr ? attribute->i() : fallback;
}

float float_attribute(const onnx::NodeProto& node, std::string_view name, float fallback) {
  const onnx::AttributeProto* attribute = find_attribute(node, name);
  return attribute != nullptr ? attribute->f() : fallback;
}

OnnxConstants::OnnxConstants(const onnx::GraphProto& graph, fs::path folder)
    : folder_(std::move(folder)) {
  for (const onnx::TensorProto& tensor : graph.initializer()) stored_[tensor.name()] = &tensor;
}

void OnnxConstants::add(const onnx::NodeProto& node) {
  const onnx::AttributeProto* value = find_attribute(node, "value");
  if (node.op_type() == "Constant" && value != nullptr) {
    stored_[node.output(0)] = &value->t();
  } else if (node.op_type() == "Identity" && node.input_size() == 1 && has(node.input(0))) {
    stored_[node.output(0)] = stored_.at(node.input(0));
  } else if (node.op_type() == "DequantizeLinear") {
    quantised_[node.output(0)] = &node;
  }
}

OnnxTensor OnnxConstants::input(const onnx::NodeProto& node, int index) const {
  if (index < node.input_size() && quantised_.contains(node.input(index))) {
    return dequantised(*quantised_.at(node.input(index)));
  }
  return stored_input(node, index);
}

OnnxTensor OnnxConstants::stored_input(const onnx::NodeProto& node, int index) const {
  if (index >= node.input_size()) throw Error("an input is missing");
  if (!has(node.input(index))) throw Error("{:?} is not a stored tensor", node.input(index));
  const onnx::TensorProto& stored = *stored_.at(node.input(index));
  OnnxTensor tensor;
  tensor.type = stored.data_type();
  int64_t count = 1;
  for (const int64_t size : stored.dims()) {
    if (size < 1 || size > kMaxValues / count) {
      throw Error("{:?} must hold 1 to {} values", stored.name(), kMaxValues);
    }
    count *= size;
    tensor.shape.push_back(static_cast<int>(size));
  }
  const bool external = stored.data_location() == onnx::TensorProto::EXTERNAL;
  tensor.values = values_of(stored, external ? external_bytes(stored) : stored.raw_data());
  if (std::ssize(tensor.values) != count) {
    throw Error("{:?} holds {} values, where its shape needs {}", stored.name(),
                tensor.values.size(), count);
  }
  return tensor;
}

OnnxTensor OnnxConstants::dequantised(const onnx::NodeProto& node) const {
  OnnxTensor tensor = stored_input(node, 0);
  std::vector<float> steps = stored_input(node, 1).values;
  std::vector<float> zeros =
      node.input_size() > 2 ? stored_input(node, 2).values : std::vector<float>(steps.size());
  const size_t rows = tensor.shape.empty() ? 1 : tensor.shape[0];
  const bool by_rows = steps.size() == rows && integer_attribute(node, "axis", 1) == 0;
  if (zeros.size() != steps.size() || !(steps.size() == 1 || by_rows)) {
    throw Error("{:?} must have one scale, or one along its first axis", node.input(0));
  }
  steps.resize(rows, steps[0]);
  zeros.resize(rows, zeros[0]);
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    const size_t row = i / (tensor.values.size() / rows);
    tensor.values[i] = (tensor.values[i] - zeros[row]) * steps[row];
  }
  if (tensor.type == onnx::TensorProto::INT8 && zeros == std::vector<float>(rows)) {
    tensor.steps = std::move(steps);
  }
  return tensor;
}

std::string OnnxConstants::external_bytes(const onnx::TensorProto& tensor) const {
  std::map<std::string, std::string> fields{{"offset", "0"}};
  for (const auto& entry : tensor.external_data()) fields[entry.key()] = entry.value();
  const fs::path name = fields["location"];
  if (name.has_parent_path() || fs::is_symlink(folder_ / name) ||
      !fs::is_regular_file(folder_ / name)) {
    throw Error("its weights are in {:?}, which must be a file beside the model", name.string());
  }
  const std::string bytes = read_file(folder_ / name, 256 * kMiB);
  const auto size = static_cast<double>(bytes.size());
  const double offset = parse_number(fields["offset"]).value_or(-1);
  const double length = parse_number(fields["length"]).value_or(size - offset);
  if (!(offset >= 0 && length >= 0 && offset + length <= size)) {
    throw Error("{:?} lies outside {:?}", tensor.name(), name.string());
  }
  return bytes.substr(static_cast<size_t>(offset), static_cast<size_t>(length));
}

}  // namespace tagalong::network
