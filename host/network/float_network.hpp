#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/image/view.hpp"
#include "core/network/model.hpp"

namespace tagalong::network {

// A convolution with its batch normalisation folded in, then ReLU, then the pooling that its shape
// names. The last layer has neither ReLU nor pooling.
struct FloatLayer {
  LayerShape shape;
  // (out, in, row, column), as PyTorch holds them. A dense layer's matrix over a flattened
  // (channel, row, column) input is already in this order.
  std::vector<float> weights;
  std::vector<float> biases;  // one for each channel
  // The activation that becomes 255, where fine-tuning has fixed it. Unused in the last layer.
  std::optional<float> range;
  // What one step of each channel's weights stands for, where they are already quantised.
  std::vector<float> weight_scales;
};

// A network in floating point. Its input is the camera's pixels as they are, 0 to 255.
struct FloatNetwork {
  Camera camera;
  std::vector<FloatLayer> layers;
  Task task = Task::kPose;

  // Each adds a layer on the last one's output, for the caller to give weights and biases.
  FloatLayer& add_convolution(int channels, int kernel, int stride, int pool = 1);  // pads kernel/2
  FloatLayer& add_dense(int channels);

  // Throws unless the engine supports it and every number is finite. `name` starts the message.
  void check(std::string_view name) const;

  // The last layer's outputs for an image of the camera's size. `observe` sees every layer's, in
  // (row, column, channel) order.
  using Observer = std::function<void(size_t layer, std::span<const float> outputs)>;
  std::vector<float> run(const GreyView& image, const Observer& observe = {}) const;
};

// Frontnet's camera at any size: a centred pinhole with a focal length of 90 px at 160 wide.
Camera frontnet_camera(int width, int height);

// Where a filter's weight `index`, in FloatLayer's order, comes among the engine's taps.
constexpr int tap_of(const LayerShape& shape, int index) {
  const int area = shape.kernel_width * shape.kernel_height;
  return index % area * shape.input_channels + index / area;
}

}  // namespace tagalong::network
