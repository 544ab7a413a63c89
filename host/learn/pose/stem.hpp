#pragma once

#include <ATen/core/Tensor.h>

// Frontnet's first block on the processor. `images` are bytes, [image][1][row][column].
namespace tagalong::learn {

// relu(max_pool2d(conv2d(images, weights, biases))), with gradients for weights and biases.
at::Tensor fused_stem(const at::Tensor& images, const at::Tensor& weights,
                      const at::Tensor& biases);

struct ChannelStatistics {
  at::Tensor mean;
  at::Tensor variance;
};

// What batch normalisation would measure after the convolution, found without convolving: a filter
// w has mean w'm and variance w'Cw, where m and C are the mean and covariance of the images'
// patches. Gradients flow to the weights.
ChannelStatistics stem_statistics(const at::Tensor& images, const at::Tensor& weights);

}  // namespace tagalong::learn
