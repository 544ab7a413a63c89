#include "host/network/float_network.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "host/io/camera_choice.hpp"
#include "host/io/error.hpp"
#include "host/io/images.hpp"

namespace tagalong::network {
namespace {

LayerShape next_input(const FloatNetwork& network) {
  if (network.layers.empty()) return {network.camera.width, network.camera.height, 1};
  const LayerShape& last = network.layers.back().shape;
  return {last.width(), last.height(), last.channels};
}

// A row for each of the engine's taps, with a column for each channel.
cv::Mat1f weights_by_tap(const FloatLayer& layer) {
  const cv::Mat turned = cv::Mat(layer.weights).reshape(1, layer.shape.channels).t();
  cv::Mat1f ordered(turned.size());
  for (int i = 0; i < turned.rows; ++i) {
    std::copy_n(turned.ptr<float>(i), turned.cols, ordered[tap_of(layer.shape, i)]);
  }
  return ordered;
}

// Adds the window of convolution output (x, y) to `sums`. Most inputs are zero, and are skipped.
void add_window(const LayerShape& shape, const cv::Mat1f& weights, const float* input, int x, int y,
                std::span<float> sums) {
  const int depth = shape.input_channels;
  const cv::Rect window(x * shape.stride - shape.padding, y * shape.stride - shape.padding,
                        shape.kernel_width, shape.kernel_height);
  const cv::Rect inside = window & cv::Rect(0, 0, shape.input_width, shape.input_height);
  for (int row = inside.y; row < inside.y + inside.height; ++row) {
    const float* values = input + (row * shape.input_width + inside.x) * depth;
    const int first_tap = ((row - window.y) * window.width + inside.x - window.x) * depth;
    for (int i = 0; i < inside.width * depth; ++i) {
      const float value = values[i];
      if (value == 0) continue;
      const float* tap = weights[first_tap + i];
      for (size_t channel = 0; channel < sums.size(); ++channel)
        sums[channel] += value * tap[channel];
    }
  }
}

std::vector<float> run_layer(const FloatLayer& layer, const float* input, bool rectified) {
  const LayerShape& shape = layer.shape;
  const cv::Mat1f weights = weights_by_tap(layer);
  // Taking the maximum into this both rectifies and pools.
  std::vector<float> outputs(shape.outputs(), rectified ? 0.0F : -INFINITY);
  std::vector<float> sums;
  for (int y = 0; y < shape.height() * shape.pool; ++y) {
    for (int x = 0; x < shape.width() * shape.pool; ++x) {
      sums = layer.biases;
      add_window(shape, weights, input, x, y, sums);
      float* out = &outputs[(y / shape.pool * shape.width() + x / shape.pool) * shape.channels];
      for (size_t i = 0; i < sums.size(); ++i) out[i] = std::max(out[i], sums[i]);
    }
  }
  return outputs;
}

void check_numbers(const FloatLayer& layer, const std::string& place) {
  const size_t channels = layer.shape.channels;
  if (layer.weights.size() != channels * layer.shape.taps() || layer.biases.size() != channels) {
    throw Error("{}: has {} weights and {} biases, where its shape needs {} and {}", place,
                layer.weights.size(), layer.biases.size(), channels * layer.shape.taps(), channels);
  }
  const auto finite = [](float value) { return std::isfinite(value); };
  if (!std::ranges::all_of(layer.weights, finite) || !std::ranges::all_of(layer.biases, finite)) {
    throw Error("{}: a weight or bias is not a finite number", place);
  }
  const auto positive = [](float value) { return std::isfinite(value) && value > 0; };
  if (!positive(layer.range.value_or(1)) || !std::ranges::all_of(layer.weight_scales, positive) ||
      (!layer.weight_scales.empty() && layer.weight_scales.size() != channels)) {
    throw Error("{}: its range and each channel's weight scale must be positive", place);
  }
}

}  // namespace

FloatLayer& FloatNetwork::add_convolution(int channels, int kernel, int stride, int pool) {
  LayerShape shape = next_input(*this);
  shape.kernel_width = shape.kernel_height = kernel;
  shape.stride = stride;
  shape.padding = kernel / 2;
  shape.pool = pool;
  shape.channels = channels;
  layers.emplace_back().shape = shape;
  return layers.back();
}

FloatLayer& FloatNetwork::add_dense(int channels) {
  FloatLayer& layer = add_convolution(channels, 1, 1);
  layer.shape.kernel_width = layer.shape.input_width;
  layer.shape.kernel_height = layer.shape.input_height;
  return layer;
}

void FloatNetwork::check(std::string_view name) const {
  require(camera.check(), name);
  if (layers.empty() || layers.size() > kMaxLayers) {
    throw Error("{}: a model has 1 to {} layers", name, kMaxLayers);
  }
  for (size_t i = 0; i < layers.size(); ++i) {
    const std::string place = fmt::format("{}: layer {}", name, i);
    const LayerShape* before = i > 0 ? &layers[i - 1].shape : nullptr;
    require(check_shape(layers[i].shape, before, i + 1 == layers.size()), place);
    check_numbers(layers[i], place);
  }
  require(check_ends(task, camera, layers.front().shape, layers.back().shape), name);
}

std::vector<float> FloatNetwork::run(const GreyView& image, const Observer& observe) const {
  if (image.width != camera.width || image.height != camera.height) {
    throw Error("the network takes {}x{} images, not {}x{}", camera.width, camera.height,
                image.width, image.height);
  }
  std::vector<float> values;
  copy_of(image).reshape(1, 1).convertTo(values, CV_32F);
  for (size_t i = 0; i < layers.size(); ++i) {
    values = run_layer(layers[i], values.data(), i + 1 < layers.size());
    if (observe) observe(i, values);
  }
  return values;
}

Camera frontnet_camera(int width, int height) {
  return CameraChoice{"himax", std::nullopt}.resolve(width, height);
}

}  // namespace tagalong::network
