#include "host/learn/pose/mark_learner.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/smooth_l1_loss.h>

#include "host/learn/pose/stack.hpp"

namespace tagalong::learn {

using network::kMarkValues;

Lessons::Lessons(const network::FloatNetwork& design, int images)
    : count(images),
      width(design.camera.width),
      height(design.camera.height),
      cells(design.layers.back().shape.outputs() / kMarkValues),
      pixels(size_t{1} * count * width * height),
      targets(first_value(count)),
      weights(first_value(count)) {}

struct MarkLearner::Tensors {
  Stack stack;
  bool fine_tuning;
};

MarkLearner::MarkLearner(const network::FloatNetwork& start, uint64_t seed, Backend backend) {
  const bool trained = !start.layers.front().weights.empty();
  const std::array<float, kMarkValues> nobody{-2};
  tensors_ = std::make_unique<Tensors>(
      trained ? Stack::resuming(start, backend) : Stack::untrained(start, nobody, seed, backend),
      trained);
}

MarkLearner::~MarkLearner() = default;

MarkLearner::Outcome MarkLearner::train(const Lessons& lessons, int64_t step,
                                        double learning_rate) {
  constexpr double kWeightDecay = 0.03;
  constexpr double kSquaredBelow = 0.25;  // of a value's unit
  auto& [stack, fine_tuning] = *tensors_;
  at::Tensor x = at::from_blob(const_cast<uint8_t*>(lessons.pixels.data()),
                               {lessons.count, 1, lessons.height, lessons.width}, at::kByte)
                     .to(device_of(stack.backend));
  const at::Tensor targets = to_tensor(lessons.targets, {-1, kMarkValues}, stack.backend);
  const at::Tensor weights = to_tensor(lessons.weights, {-1, kMarkValues}, stack.backend);
  for (const Block& block : stack.blocks) {
    x = fine_tuning ? block.fold(block.running).convolve(x).relu_() : block.train(x);
  }
  const at::Tensor values = stack.head.convolve(x).movedim(1, -1).reshape({-1, kMarkValues});
  const auto evidence = [](const at::Tensor& all) { return all.narrow(1, 0, 1); };
  const auto rest = [](const at::Tensor& all) { return all.narrow(1, 1, kMarkValues - 1); };
  const at::Tensor presence = at::binary_cross_entropy_with_logits(
      evidence(values), evidence(targets), evidence(weights), {}, at::Reduction::Sum);
  const at::Tensor misses =
      at::smooth_l1_loss(rest(values), rest(targets), at::Reduction::None, kSquaredBelow);
  const at::Tensor loss = (presence + (misses * rest(weights)).sum()) / lessons.count;
  stack.adam.minimise(loss, step, learning_rate, fine_tuning ? 0 : kWeightDecay);
  return {loss.item<float>(), to_values(values)};
}

network::FloatNetwork MarkLearner::folded() const { return tensors_->stack.folded(); }

std::vector<float> MarkLearner::state() const { return tensors_->stack.state(); }

void MarkLearner::restore(std::span<const float> state) { tensors_->stack.restore(state); }

}  // namespace tagalong::learn
