#pragma once

#include "host/learn/pose/stem.hpp"
#include "host/learn/pose/tensors.hpp"

namespace tagalong::learn {

// A convolution with batch normalisation and ReLU.
struct Block {
  static constexpr double kMomentum = 0.1;  // PyTorch's default

  Affine convolution;  // without biases
  at::Tensor gains;
  at::Tensor shifts;
  ChannelStatistics running;

  Affine fold(const ChannelStatistics& statistics) const;
  // Normalises by the batch, and updates the running statistics.
  at::Tensor train(const at::Tensor& input) const;
};

// The tensors of a network in training, with its optimiser.
struct Stack {
  // Only the shapes, camera and task of `design` matter. It answers near `typical_outputs`.
  static Stack untrained(const network::FloatNetwork& design,
                         std::span<const float> typical_outputs, uint64_t seed, Backend backend);
  // Its folded layers equal those of `trained`, and its weights have the size of untrained ones.
  static Stack resuming(const network::FloatNetwork& trained, Backend backend);

  std::vector<Affine> folded_layers() const;
  network::FloatNetwork folded() const;

  // Everything that training changes: weights, running statistics and the optimiser's moments.
  std::vector<float> state() const;
  void restore(std::span<const float> state) const;

  network::FloatNetwork design;
  Backend backend;
  std::vector<Block> blocks = {};
  Affine head = {};
  Adam adam = {};
};

}  // namespace tagalong::learn
