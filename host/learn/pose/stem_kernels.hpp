#pragma once

#include <cstdint>

#include "core/image/view.hpp"

// Frontnet's first block on one image: a 5x5 convolution of stride 2, a 2x2 max pool and a ReLU.
// The convolution's full output, the largest tensor of the network, is never stored.
namespace tagalong::learn::stem {

inline constexpr int kKernel = 5;
inline constexpr int kTaps = kKernel * kKernel;
// A row of a kernel's gradient is padded to a whole vector.
inline constexpr int kPaddedKernel = 8;

struct Filters {
  const float* weights;  // [tap][channel]
  const float* biases;
  int channels;  // a multiple of 16
};

// The image's width is a multiple of 8, its height of 4, and it has at most 32,768 pixels.
// `out` and `winners` are [row][column][channel]; a winner says which patch the pool chose.
void forward(const GreyView& image, const Filters& filters, float* out, uint16_t* winners);

struct Outputs {
  const float* values;
  const float* gradients;
  const uint16_t* winners;
  int channels;
};

// Adds to `weights`, which is [channel][kKernel][kPaddedKernel], and to `biases`.
void add_gradients(const GreyView& image, const Outputs& outputs, float* weights, float* biases);

// The sum over all patches of p p', where p is a patch's pixels followed by a 1.
void patch_moments(const GreyView& image, int32_t* moments);

}  // namespace tagalong::learn::stem
