#include "host/learn/pose/learner.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>

#include <random>

#include "host/learn/pose/stem.hpp"
#include "host/learn/pose/tensors.hpp"

namespace tagalong::learn {
namespace {

// PyTorch's defaults for batch normalisation.
constexpr double kMomentum = 0.1;
constexpr double kEpsilon = 1e-5;

struct Block {
  Affine convolution;  // without biases
  at::Tensor gains;
  at::Tensor shifts;
  ChannelStatistics running;

  Affine fold(const ChannelStatistics& statistics) const {
    const at::Tensor scale = gains * (statistics.variance + kEpsilon).rsqrt();
    return {convolution.shape, convolution.weights * scale.view({-1, 1, 1, 1}),
            shifts - statistics.mean * scale};
  }

  at::Tensor train(const at::Tensor& input) const {
    return convolution.pool(at::batch_norm(convolution.convolve(input), gains, shifts, running.mean,
                                           running.variance, /*training=*/true, kMomentum, kEpsilon,
                                           /*cudnn_enabled=*/true)
                                .relu_());
  }

  // The same function as train(), in a fraction of the time.
  at::Tensor train_fused(const at::Tensor& images) const {
    const ChannelStatistics batch = stem_statistics(images, convolution.weights);
    const double patches = static_cast<double>(images.numel()) / 4;
    running.mean.lerp_(batch.mean.detach(), kMomentum);
    running.variance.lerp_(batch.variance.detach() * (patches / (patches - 1)), kMomentum);
    const Affine layer = fold(batch);
    return fused_stem(images, layer.weights, layer.biases);
  }
};

// Drops half of the values. One draw serves 64 of them.
std::vector<float> dropout_factors(int64_t count, uint64_t seed, int64_t step) {
  std::seed_seq seeds{seed, seed >> 32, static_cast<uint64_t>(step)};
  std::mt19937_64 random(seeds);
  std::vector<float> factors(count);
  uint64_t bits = 0;
  for (int64_t i = 0; i < count; ++i) {
    bits = i % 64 == 0 ? random() : bits >> 1;
    factors[i] = static_cast<float>(2 * static_cast<int>(bits & 1));
  }
  return factors;
}

}  // namespace

struct Learner::Tensors {
  network::FloatNetwork frontnet;
  uint64_t seed;
  Backend backend;
  std::vector<Block> blocks = {};
  Affine head = {};
  Adam adam = {};

  std::vector<Affine> folded() const {
    std::vector<Affine> layers;
    layers.reserve(blocks.size() + 1);
    for (const Block& block : blocks) layers.push_back(block.fold(block.running));
    layers.push_back(head);
    return layers;
  }

  std::vector<at::Tensor> all() const {
    std::vector<at::Tensor> list;
    for (const auto* part : {&adam.parameters, &adam.means, &adam.squares}) {
      list.insert(list.end(), part->begin(), part->end());
    }
    for (const Block& block : blocks) {
      list.insert(list.end(), {block.running.mean, block.running.variance});
    }
    return list;
  }
};

Learner::Learner(const network::FloatNetwork& frontnet,
                 const std::array<float, kOutputs>& typical_label, uint64_t seed, Backend backend)
    : tensors_(std::make_unique<Tensors>(frontnet, seed, backend)) {
  std::mt19937_64 random(seed);
  Adam& adam = tensors_->adam;
  const auto random_weights = [&](const network::LayerShape& shape, float gain) {
    const float bound = gain / std::sqrt(static_cast<float>(shape.taps()));
    std::vector<float> values(shape.channels * shape.taps());
    for (float& value : values) value = std::uniform_real_distribution(-bound, bound)(random);
    return adam.add(to_tensor(values, weight_sizes(shape), backend));
  };
  for (size_t i = 0; i + 1 < frontnet.layers.size(); ++i) {
    const network::LayerShape& shape = frontnet.layers[i].shape;
    const at::Tensor weights = random_weights(shape, 1);
    const at::Tensor ones = weights.new_ones({shape.channels});
    tensors_->blocks.push_back(
        {{shape, weights}, adam.add(ones.clone()), adam.add(ones * 0), {ones * 0, ones}});
  }
  const network::LayerShape& last = frontnet.layers.back().shape;
  tensors_->head = {last, random_weights(last, 0.1F),
                    adam.add(to_tensor(typical_label, {kOutputs}, backend))};
}

Learner::~Learner() = default;

float Learner::train(const Batch& batch, int64_t step, double learning_rate) {
  auto& [frontnet, seed, backend, blocks, head, adam] = *tensors_;
  at::Tensor x = images_of(batch, backend);
  x = backend == Backend::kProcessor ? blocks[0].train_fused(x) : blocks[0].train(x);
  for (const Block& block : std::span(blocks).subspan(1)) x = block.train(x);
  x = head.dense(x * to_tensor(dropout_factors(x.numel(), seed, step), x.sizes(), backend));
  const at::Tensor loss = (x - to_tensor(batch.labels, x.sizes(), backend)).abs().mean(0).sum();
  adam.minimise(loss, step, learning_rate);
  return loss.item<float>();
}

std::vector<float> Learner::predict(const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  const Tensors& t = *tensors_;
  return to_values(run_folded(t.folded(), images_of(batch, t.backend), t.backend));
}

network::FloatNetwork Learner::folded() const {
  network::FloatNetwork result = tensors_->frontnet;
  copy_layers(tensors_->folded(), result);
  return result;
}

std::vector<float> Learner::state() const {
  std::vector<float> state;
  for (const at::Tensor& tensor : tensors_->all()) {
    const std::vector<float> values = to_values(tensor);
    state.insert(state.end(), values.begin(), values.end());
  }
  return state;
}

void Learner::restore(const std::vector<float>& state) {
  const at::NoGradGuard no_gradients;
  const std::vector<at::Tensor> tensors = tensors_->all();
  int64_t count = 0;
  for (const at::Tensor& tensor : tensors) count += tensor.numel();
  if (count != std::ssize(state)) throw std::invalid_argument("the state is of another network");
  std::span rest(state);
  for (const at::Tensor& tensor : tensors) {
    tensor.copy_(to_tensor(rest.first(tensor.numel()), tensor.sizes(), tensors_->backend));
    rest = rest.subspan(tensor.numel());
  }
}

}  // namespace tagalong::learn
