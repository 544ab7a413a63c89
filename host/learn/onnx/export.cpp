#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <cmath>

#include "host/learn/onnx/onnx.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::network {
namespace {

using Numbers = std::vector<int64_t>;

void set(onnx::NodeProto& node, const char* name, const Numbers& values) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(onnx::AttributeProto::INTS);
  attribute.mutable_ints()->Assign(values.begin(), values.end());
}

void set(onnx::NodeProto& node, const char* name, int64_t value) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(onnx::AttributeProto::INT);
  attribute.set_i(value);
}

void declare(onnx::ValueInfoProto& value, const char* name, const Numbers& shape) {
  value.set_name(name);
  auto& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx::TensorProto::FLOAT);
  for (const int64_t size : shape) tensor.mutable_shape()->add_dim()->set_dim_value(size);
}

// Appends nodes to a graph, each on the output of the one before.
class Chain {
 public:
  explicit Chain(onnx::GraphProto& graph) : graph_(graph) {}

  void add_layer(const FloatLayer& layer, size_t index, bool last) {
    prefix_ = fmt::format("layer{}", index);
    const LayerShape& shape = layer.shape;
    const bool dense = last && shape.padding == 0 && shape.kernel_width == shape.input_width &&
                       shape.kernel_height == shape.input_height;
    const std::string biases =
        constant("biases", onnx::TensorProto::FLOAT, {shape.channels}, layer.biases);
    if (dense) {
      apply("Flatten");
      set(apply("Gemm", {weights(layer, {shape.channels, shape.taps()}), biases}), "transB", 1);
      return;
    }
    const Numbers filters{shape.channels, shape.input_channels, shape.kernel_height,
                          shape.kernel_width};
    onnx::NodeProto& convolution = apply("Conv", {weights(layer, filters), biases});
    set(convolution, "kernel_shape", Numbers{shape.kernel_height, shape.kernel_width});
    set(convolution, "strides", Numbers(2, shape.stride));
    set(convolution, "pads", Numbers(4, shape.padding));
    apply(last ? "Flatten" : "Relu");
    if (last) return;
    if (layer.range) round_to_bytes(*layer.range);
    if (shape.pool == 1) return;
    onnx::NodeProto& pool = apply("MaxPool");
    set(pool, "kernel_shape", Numbers{2, 2});
    set(pool, "strides", Numbers{2, 2});
    if (layer.range) round_to_bytes(*layer.range);
  }

  void round_to_bytes(float range) {
    const std::vector inputs{
        constant("step", onnx::TensorProto::FLOAT, {}, std::vector{range / 255}),
        constant("zero", onnx::TensorProto::UINT8, {}, std::vector<uint8_t>{0})};
    apply("QuantizeLinear", inputs);
    apply("DequantizeLinear", inputs);
  }

 private:
  std::string unique_name(std::string_view what) {
    return fmt::format("{}.{}.{}", prefix_, what, names_++);
  }

  template <class T>
  std::string constant(const char* what, int type, const Numbers& shape,
                       const std::vector<T>& values) {
    onnx::TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name(unique_name(what));
    tensor.set_data_type(type);
    tensor.mutable_dims()->Assign(shape.begin(), shape.end());
    tensor.set_raw_data(values.data(), values.size() * sizeof(T));
    return tensor.name();
  }

  onnx::NodeProto& add_node(const char* type, const std::vector<std::string>& inputs) {
    onnx::NodeProto& node = *graph_.add_node();
    node.set_op_type(type);
    node.set_name(unique_name(type));
    node.add_output(node.name());
    node.mutable_input()->Assign(inputs.begin(), inputs.end());
    return node;
  }

  onnx::NodeProto& apply(const char* type, std::vector<std::string> inputs = {}) {
    inputs.insert(inputs.begin(), current_);
    onnx::NodeProto& node = add_node(type, inputs);
    current_ = node.name();
    return node;
  }

  std::string weights(const FloatLayer& layer, const Numbers& shape) {
    const std::vector<float>& steps = layer.weight_scales;
    if (steps.empty()) return constant("weights", onnx::TensorProto::FLOAT, shape, layer.weights);
    std::vector<int8_t> integers(layer.weights.size());
    for (size_t i = 0; i < integers.size(); ++i) {
      integers[i] = quantise_weight(layer.weights[i], steps[i / layer.shape.taps()]);
    }
    onnx::NodeProto& node = add_node(
        "DequantizeLinear", {constant("weights", onnx::TensorProto::INT8, shape, integers),
                             constant("steps", onnx::TensorProto::FLOAT, {shape[0]}, steps),
                             constant("zeros", onnx::TensorProto::INT8, {shape[0]},
                                      std::vector<int8_t>(steps.size()))});
    set(node, "axis", 0);
    return node.name();
  }

  onnx::GraphProto& graph_;
  std::string current_ = "image";
  std::string prefix_ = "image";
  int names_ = 0;
};

}  // namespace

std::string onnx_bytes(const FloatNetwork& network) {
  network.check("the network");
  const Camera& camera = network.camera;
  onnx::ModelProto model;
  model.set_ir_version(7);
  model.add_opset_import()->set_version(13);  // the first with a scale for each channel
  model.set_producer_name("tagalong");
  onnx::StringStringEntryProto& entry = *model.add_metadata_props();
  entry.set_key(kOnnxCameraKey);
  entry.set_value(fmt::format("{},{},{},{},{},{},{},{},{}", camera.fx, camera.fy, camera.cx,
                              camera.cy, camera.k1, camera.k2, camera.p1, camera.p2, camera.k3));

  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("pose");
  declare(*graph.add_input(), "image", {1, 1, camera.height, camera.width});
  declare(*graph.add_output(), "pose", {1, 4});
  Chain chain(graph);
  if (!network.layers[0].weight_scales.empty()) chain.round_to_bytes(255);
  for (size_t i = 0; i < network.layers.size(); ++i) {
    chain.add_layer(network.layers[i], i, i + 1 == network.layers.size());
  }
  graph.mutable_node()->rbegin()->set_output(0, "pose");
  return model.SerializeAsString();
}

}  // namespace tagalong::network
