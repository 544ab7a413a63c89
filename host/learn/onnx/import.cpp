#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <set>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"
#include "host/learn/onnx/constants.hpp"
#include "host/learn/onnx/onnx.hpp"

namespace tagalong::network {
namespace {

using Node = onnx::NodeProto;

// The one value of a list attribute such as strides, which the engine has alike on all sides.
int uniform_attribute(const Node& node, std::string_view name, int fallback) {
  const onnx::AttributeProto* attribute = find_attribute(node, name);
  if (attribute == nullptr || attribute->ints().empty()) return fallback;
  const auto [low, high] = std::ranges::minmax(attribute->ints());
  if (low != high) throw Error("its {} must be the same in every direction", name);
  return static_cast<int>(std::clamp<int64_t>(low, -1, INT16_MAX));
}

void require_plain_window(const Node& node) {
  const onnx::AttributeProto* padding = find_attribute(node, "auto_pad");
  if (padding != nullptr && padding->s().starts_with("SAME"))
    throw Error("auto_pad is not supported");
  if (uniform_attribute(node, "dilations", 1) != 1) throw Error("dilation is not supported");
  if (integer_attribute(node, "group", 1) != 1) throw Error("groups are not supported");
}

// Turns the nodes on the image's path into layers, folding each into the last where it can.
class LayerBuilder {
 public:
  LayerBuilder(const Camera& camera, const OnnxConstants& constants)
      : network_{camera, {}}, constants_(constants) {}

  void add(const Node& node) {
    const std::string& type = node.op_type();
    if (type == "Conv") return add_convolution(node);
    if (type == "Gemm" || type == "MatMul") return add_dense(node);
    if (type == "BatchNormalization") return fold_normalisation(node);
    if (type == "MaxPool") return add_pooling(node);
    if (type == "QuantizeLinear") return note_range(node);
    if (type == "Add" && flat_) return add_biases(node, 1);
    if (type == "Relu") {
      rectified_ = true;
    } else if (type == "Flatten" || type == "Reshape") {
      flat_ = true;  // the next layer's weights, or the four outputs, must bear this out
    } else if (type != "Dropout" && type != "Identity" && type != "DequantizeLinear") {
      throw Error(
          "not supported; a model is a chain of Conv, BatchNormalization, Relu, MaxPool, Flatten "
          "and Gemm");
    }
  }

  FloatNetwork finish() {
    if (rectified_) throw Error("the last layer must not have a Relu");
    return std::move(network_);
  }

 private:
  // The last layer, while its sums can still be scaled and shifted.
  FloatLayer& open_layer() {
    if (network_.layers.empty() || rectified_ || network_.layers.back().shape.pool != 1) {
      throw Error("must directly follow a Conv or Gemm");
    }
    return network_.layers.back();
  }

  void start_layer() {
    if (!network_.layers.empty() && !rectified_) throw Error("the layer before it needs a Relu");
    if (network_.layers.size() == kMaxLayers)
      throw Error("over the limit of {} layers", kMaxLayers);
    rectified_ = false;
  }

  void check_last_shape() const {
    const auto& layers = network_.layers;
    const LayerShape* before = layers.size() > 1 ? &layers[layers.size() - 2].shape : nullptr;
    const Status status = check_shape(layers.back().shape, before, false);
    if (!status.ok()) throw Error("{}", status.reason());
  }

  void fill_layer(const Node& node, OnnxTensor weights) {
    check_last_shape();
    FloatLayer& layer = network_.layers.back();
    if (std::ssize(weights.values) != layer.shape.channels * layer.shape.taps()) {
      throw Error("its weights do not fit its input");
    }
    layer.weights = std::move(weights.values);
    layer.weight_scales = std::move(weights.steps);
    layer.biases.resize(layer.shape.channels);
    if (node.input_size() > 2 && !node.input(2).empty()) add_biases(node, 2);
  }

  std::vector<float> for_each_channel(const Node& node, int input) {
    std::vector<float> values = constants_.input(node, input).values;
    if (values.size() != open_layer().biases.size()) {
      throw Error("{:?} needs one value for each channel", node.input(input));
    }
    return values;
  }

  void add_biases(const Node& node, int input) {
    const std::vector<float> biases = for_each_channel(node, input);
    for (size_t i = 0; i < biases.size(); ++i) open_layer().biases[i] += biases[i];
  }

  void add_convolution(const Node& node) {
    start_layer();
    require_plain_window(node);
    OnnxTensor weights = constants_.input(node, 1);
    if (flat_ || weights.shape.size() != 4) throw Error("only 2-D convolutions are supported");
    LayerShape& shape = network_.add_convolution(weights.shape[0], 1, 1).shape;
    shape.kernel_height = weights.shape[2];
    shape.kernel_width = weights.shape[3];
    shape.stride = uniform_attribute(node, "strides", 1);
    shape.padding = uniform_attribute(node, "pads", 0);
    fill_layer(node, std::move(weights));
  }

  void add_dense(const Node& node) {
    start_layer();
    OnnxTensor weights = constants_.input(node, 1);
    if (!flat_ || weights.shape.size() != 2 || integer_attribute(node, "transA", 0) != 0 ||
        float_attribute(node, "alpha", 1) != 1 || float_attribute(node, "beta", 1) != 1) {
      throw Error("only a flattened input times a matrix, plus biases, is supported");
    }
    const bool by_rows = integer_attribute(node, "transB", 0) != 0;
    if (!by_rows) {
      const cv::Mat1f turned = cv::Mat(weights.values).reshape(1, weights.shape[0]).t();
      weights.values.assign(turned.begin(), turned.end());
      weights.steps.clear();
    }
    network_.add_dense(weights.shape[by_rows ? 0 : 1]);
    fill_layer(node, std::move(weights));
  }

  void fold_normalisation(const Node& node) {
    FloatLayer& layer = open_layer();
    const std::vector<float> gain = for_each_channel(node, 1);
    const std::vector<float> shift = for_each_channel(node, 2);
    const std::vector<float> mean = for_each_channel(node, 3);
    const std::vector<float> variance = for_each_channel(node, 4);
    const int taps = layer.shape.taps();
    for (int i = 0; i < layer.shape.channels; ++i) {
      const float factor =
          gain[i] / std::sqrt(variance[i] + float_attribute(node, "epsilon", 1e-5F));
      for (float& weight : std::span(layer.weights).subspan(i * taps, taps)) weight *= factor;
      layer.biases[i] = (layer.biases[i] - mean[i]) * factor + shift[i];
    }
    layer.weight_scales.clear();
  }

  void add_pooling(const Node& node) {
    require_plain_window(node);
    if (network_.layers.empty() || flat_ || network_.layers.back().shape.pool != 1 ||
        uniform_attribute(node, "kernel_shape", 0) != 2 ||
        uniform_attribute(node, "strides", 1) != 2 || uniform_attribute(node, "pads", 0) != 0 ||
        integer_attribute(node, "ceil_mode", 0) != 0) {
      throw Error("only 2x2 with stride 2, unpadded and once after a Conv, is supported");
    }
    network_.layers.back().shape.pool = 2;
    check_last_shape();
  }

  // Rounding is the engine's own where it starts from zero, and then does a Relu's work too. Any
  // other is left out, which only makes the network more exact.
  void note_range(const Node& node) {
    float above_lowest = 0;
    if (node.input_size() > 2) {
      const OnnxTensor zero = constants_.input(node, 2);
      above_lowest = zero.values[0] + (zero.type == onnx::TensorProto::INT8 ? 128.0F : 0.0F);
    }
    const std::vector<float> steps = constants_.input(node, 1).values;
    if (network_.layers.empty() || above_lowest != 0 || steps.size() != 1) return;
    network_.layers.back().range = 255 * steps[0];
    rectified_ = true;
  }

  FloatNetwork network_;
  const OnnxConstants& constants_;
  bool rectified_ = false;
  bool flat_ = false;
};

Camera camera_of(const onnx::ModelProto& model, const onnx::ValueInfoProto& input) {
  const auto& sizes = input.type().tensor_type().shape().dim();
  const auto side = [&](int axis) {
    return math::within<int64_t>(sizes[axis].dim_value(), 1, kMaxSide);
  };
  if (sizes.size() != 4 || sizes[1].dim_value() != 1 || !side(2) || !side(3)) {
    throw Error("the input must be one grey image, Nx1xHxW, with fixed sides of up to {}",
                kMaxSide);
  }
  Camera camera = frontnet_camera(static_cast<int>(sizes[3].dim_value()),
                                  static_cast<int>(sizes[2].dim_value()));
  for (const auto& entry : model.metadata_props()) {
    if (entry.key() != kOnnxCameraKey) continue;
    const auto n = parse_numbers(entry.value()).value_or(std::vector<double>());
    if (n.size() != 9) throw Error("{} must be fx,fy,cx,cy,k1,k2,p1,p2,k3", kOnnxCameraKey);
    std::tie(camera.fx, camera.fy, camera.cx, camera.cy, camera.k1, camera.k2, camera.p1, camera.p2,
             camera.k3) = std::tuple(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]);
  }
  return camera;
}

FloatNetwork convert(const onnx::ModelProto& model, const fs::path& folder) {
  const onnx::GraphProto& graph = model.graph();
  OnnxConstants constants(graph, folder);
  const auto is_fed = [&](const auto& input) { return !constants.has(input.name()); };
  if (std::ranges::count_if(graph.input(), is_fed) != 1) throw Error("needs exactly one input");
  const onnx::ValueInfoProto& image = *std::ranges::find_if(graph.input(), is_fed);
  LayerBuilder builder(camera_of(model, image), constants);
  std::string current = image.name();
  std::set<std::string> on_path{current};
  for (const Node& node : graph.node()) {
    try {
      if (node.output().empty()) throw Error("has no output");
      const auto uses = std::ranges::count_if(
          node.input(), [&](const std::string& name) { return on_path.contains(name); });
      if (uses == 0 || node.op_type() == "Shape") {
        constants.add(node);
        continue;
      }
      if (uses > 1 || node.input(0) != current) {
        throw Error(
            "not supported; each layer must take the output of the one before, and no other");
      }
      builder.add(node);
      current = node.output(0);
      on_path.insert(current);
    } catch (const Error& error) {
      throw Error("layer {:?} of type {:?}: {}", node.name(), node.op_type(), error.what());
    }
  }
  if (graph.output_size() != 1 || graph.output(0).name() != current) {
    throw Error("needs exactly one output, that of its last layer");
  }
  return builder.finish();
}

}  // namespace

FloatNetwork read_onnx(const fs::path& path) {
  onnx::ModelProto model;
  if (!model.ParseFromString(read_file(path, 256 * kMiB)) || !model.has_graph()) {
    throw Error("{}: not an ONNX model; it may be truncated or damaged", path);
  }
  FloatNetwork network;
  try {
    network = convert(model, path.parent_path());
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  }
  network.check(path.native());
  return network;
}

}  // namespace tagalong::network
