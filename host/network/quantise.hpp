#pragma once

#include <span>

#include "host/network/float_network.hpp"
#include "host/network/model_file.hpp"

// The scheme, which fake quantisation must follow:
//   input        the pixels themselves: unsigned, step 1, no offset.
//   weights      with batch normalisation folded in. Symmetric, for each output channel:
//                step = max|w| / 127, and q = round(w / step), halves away from zero.
//   activations  after ReLU. Unsigned, for each layer: step = range / 255, and
//                q = clamp(floor(a / step + 0.5), 0, 255). Pooling commutes with this.
//   biases       kept to 2^-32 of the output's step, so in effect not rounded.
//   last layer   weights as above. Its outputs are 32-bit sums, neither rounded nor clamped, and
//                its biases are rounded to the input's step times the weights' step.
namespace tagalong::network {

int8_t quantise_weight(float weight, double step);

// Gives each layer that has no range the one with the least squared error on `images`, which have
// the size of the network's camera. A hundred varied ones are enough.
void calibrate(FloatNetwork& network, std::span<const GreyView> images);

// Whether every layer but the last has its range.
bool is_calibrated(const FloatNetwork& network);

// The network must be calibrated. `name` starts any error's message.
ModelFile quantise(const FloatNetwork& network, std::string_view name = "the network");

// The inverse, with the ranges and weight scales that lead back to `model`.
FloatNetwork dequantise(const Model& model);

}  // namespace tagalong::network
