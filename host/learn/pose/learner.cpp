#include "host/learn/pose/learner.hpp"

#include <ATen/TensorOperators.h>

#include <random>

#include "host/learn/pose/stack.hpp"

namespace tagalong::learn {
namespace {

// The same function as Block::train(), in a fraction of the time.
at::Tensor train_fused(const Block& block, const at::Tensor& images) {
  const ChannelStatistics batch = stem_statistics(images, block.convolution.weights);
  const double patches = static_cast<double>(images.numel()) / 4;
  block.running.mean.lerp_(batch.mean.detach(), Block::kMomentum);
  block.running.variance.lerp_(batch.variance.detach() * (patches / (patches - 1)),
                               Block::kMomentum);
  const Affine layer = block.fold(batch);
  return fused_stem(images, layer.weights, layer.biases);
}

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
  Stack stack;
  uint64_t seed;
};

Learner::Learner(const network::FloatNetwork& frontnet,
                 const std::array<float, kOutputs>& typical_label, uint64_t seed, Backend backend)
    : tensors_(std::make_unique<Tensors>(Stack::untrained(frontnet, typical_label, seed, backend),
                                         seed)) {}

Learner::~Learner() = default;

float Learner::train(const Batch& batch, int64_t step, double learning_rate) {
  auto& [frontnet, backend, blocks, head, adam] = tensors_->stack;
  const uint64_t seed = tensors_->seed;
  at::Tensor x = images_of(batch, backend);
  x = backend == Backend::kProcessor ? train_fused(blocks[0], x) : blocks[0].train(x);
  for (const Block& block : std::span(blocks).subspan(1)) x = block.train(x);
  x = head.dense(x * to_tensor(dropout_factors(x.numel(), seed, step), x.sizes(), backend));
  const at::Tensor loss = (x - to_tensor(batch.labels, x.sizes(), backend)).abs().mean(0).sum();
  adam.minimise(loss, step, learning_rate);
  return loss.item<float>();
}

std::vector<float> Learner::predict(const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  const Stack& stack = tensors_->stack;
  return to_values(
      run_folded(stack.folded_layers(), images_of(batch, stack.backend), stack.backend));
}

network::FloatNetwork Learner::folded() const { return tensors_->stack.folded(); }

std::vector<float> Learner::state() const { return tensors_->stack.state(); }

void Learner::restore(const std::vector<float>& state) { tensors_->stack.restore(state); }

}  // namespace tagalong::learn
