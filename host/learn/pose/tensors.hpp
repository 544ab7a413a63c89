#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/grad_mode.h>

#include <functional>
#include <span>
#include <vector>

#include "host/learn/pose/backend.hpp"
#include "host/learn/pose/batch.hpp"
#include "host/network/float_network.hpp"

// What training and fine-tuning share. Only they include it, to keep LibTorch's headers contained.
namespace tagalong::learn {

at::Device device_of(Backend backend);

// A copy, channels-last if it has four dimensions.
at::Tensor to_tensor(std::span<const float> values, at::IntArrayRef shape, Backend backend);
std::vector<float> to_values(const at::Tensor& tensor);
// Bytes, which may be borrowed from the batch.
at::Tensor images_of(const Batch& batch, Backend backend);

// A convolution with its batch normalisation folded in, or the dense layer.
struct Affine {
  network::LayerShape shape;
  at::Tensor weights;
  at::Tensor biases = {};

  at::Tensor convolve(const at::Tensor& input) const;
  at::Tensor pool(const at::Tensor& input) const;
  at::Tensor dense(const at::Tensor& input) const;
};

std::array<int64_t, 4> weight_sizes(const network::LayerShape& shape);
// Sets the weights and biases of `network`.
void copy_layers(const std::vector<Affine>& layers, network::FloatNetwork& network);

// Runs a Frontnet. `after` may replace each convolution's output.
at::Tensor run_folded(const std::vector<Affine>& layers, const at::Tensor& images, Backend backend,
                      const std::function<at::Tensor(size_t, const at::Tensor&)>& after = {});

// LibTorch's AdamW, with its state in plain tensors that a checkpoint can hold.
struct Adam {
  // Returns the parameter.
  at::Tensor add(const at::Tensor& parameter);
  // `step` counts from 0.
  void minimise(const at::Tensor& loss, int64_t step, double learning_rate,
                double weight_decay = 0);

  std::vector<at::Tensor> parameters;
  std::vector<at::Tensor> means;
  std::vector<at::Tensor> squares;
};

}  // namespace tagalong::learn
