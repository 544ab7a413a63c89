#include "host/learn/pose/stack.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>

#include <random>

namespace tagalong::learn {
namespace {

constexpr double kEpsilon = 1e-5;  // PyTorch's default

std::vector<at::Tensor> tensors_of(const Stack& stack) {
  std::vector<at::Tensor> list;
  for (const auto* part : {&stack.adam.parameters, &stack.adam.means, &stack.adam.squares}) {
    list.insert(list.end(), part->begin(), part->end());
  }
  for (const Block& block : stack.blocks) {
    list.insert(list.end(), {block.running.mean, block.running.variance});
  }
  return list;
}

}  // namespace

Affine Block::fold(const ChannelStatistics& statistics) const {
  const at::Tensor scale = gains * (statistics.variance + kEpsilon).rsqrt();
  return {convolution.shape, convolution.weights * scale.view({-1, 1, 1, 1}),
          shifts - statistics.mean * scale};
}

at::Tensor Block::train(const at::Tensor& input) const {
  return convolution.pool(at::batch_norm(convolution.convolve(input), gains, shifts, running.mean,
                                         running.variance, /*training=*/true, kMomentum, kEpsilon,
                                         /*cudnn_enabled=*/true)
                              .relu_());
}

Stack Stack::untrained(const network::FloatNetwork& design, std::span<const float> typical_outputs,
                       uint64_t seed, Backend backend) {
  Stack stack{design, backend};
  std::mt19937_64 random(seed);
  Adam& adam = stack.adam;
  const auto random_weights = [&](const network::LayerShape& shape, float gain) {
    const float bound = gain / std::sqrt(static_cast<float>(shape.taps()));
    std::vector<float> values(shape.channels * shape.taps());
    for (float& value : values) value = std::uniform_real_distribution(-bound, bound)(random);
    return adam.add(to_tensor(values, weight_sizes(shape), backend));
  };
  for (size_t i = 0; i + 1 < design.layers.size(); ++i) {
    const network::LayerShape& shape = design.layers[i].shape;
    const at::Tensor weights = random_weights(shape, 1);
    const at::Tensor ones = weights.new_ones({shape.channels});
    stack.blocks.push_back(
        {{shape, weights}, adam.add(ones.clone()), adam.add(ones * 0), {ones * 0, ones}});
  }
  const network::LayerShape& last = design.layers.back().shape;
  stack.head = {last, random_weights(last, 0.1F),
                adam.add(to_tensor(typical_outputs, {last.channels}, backend))};
  return stack;
}

Stack Stack::resuming(const network::FloatNetwork& trained, Backend backend) {
  Stack stack{trained, backend};
  Adam& adam = stack.adam;
  for (network::FloatLayer& layer : stack.design.layers) {
    const at::Tensor weights = to_tensor(layer.weights, weight_sizes(layer.shape), backend);
    const at::Tensor biases = adam.add(to_tensor(layer.biases, {layer.shape.channels}, backend));
    layer.range.reset();
    layer.weight_scales.clear();
    if (&layer == &stack.design.layers.back()) {
      stack.head = {layer.shape, adam.add(weights), biases};
      break;
    }
    const at::Tensor lengths = weights.square().sum({1, 2, 3}).sqrt().clamp(1e-6, 100);
    stack.blocks.push_back({{layer.shape, adam.add(weights / lengths.view({-1, 1, 1, 1}))},
                            adam.add(lengths * 0 + 1),
                            biases,
                            {lengths * 0, lengths.pow(-2) - kEpsilon}});
  }
  return stack;
}

std::vector<Affine> Stack::folded_layers() const {
  std::vector<Affine> layers;
  layers.reserve(blocks.size() + 1);
  for (const Block& block : blocks) layers.push_back(block.fold(block.running));
  layers.push_back(head);
  return layers;
}

network::FloatNetwork Stack::folded() const {
  network::FloatNetwork result = design;
  copy_layers(folded_layers(), result);
  return result;
}

std::vector<float> Stack::state() const {
  std::vector<float> state;
  for (const at::Tensor& tensor : tensors_of(*this)) {
    const std::vector<float> values = to_values(tensor);
    state.insert(state.end(), values.begin(), values.end());
  }
  return state;
}

void Stack::restore(std::span<const float> state) const {
  const at::NoGradGuard no_gradients;
  const std::vector<at::Tensor> tensors = tensors_of(*this);
  int64_t count = 0;
  for (const at::Tensor& tensor : tensors) count += tensor.numel();
  if (count != std::ssize(state)) throw std::invalid_argument("the state is of another network");
  for (const at::Tensor& tensor : tensors) {
    tensor.copy_(to_tensor(state.first(tensor.numel()), tensor.sizes(), backend));
    state = state.subspan(tensor.numel());
  }
}

}  // namespace tagalong::learn
