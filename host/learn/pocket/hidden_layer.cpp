#include "host/learn/pocket/hidden_layer.hpp"

#include <ATen/Parallel.h>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

namespace tagalong::learn {
namespace {

constexpr int kBatch = 256;
constexpr int kLeastSteps = 400;
constexpr double kLearningRate = 4e-3;
constexpr double kWeightDecay = 0.1;
constexpr double kInputDropout = 0.125;
constexpr float kUnit = 128;
// Brings corrections to the size of log-odds, so that one learning rate suits both.
constexpr float kCorrectionGain = 10;

}  // namespace

void fit_hidden_layer(const Samples& samples, const std::vector<Correction>& corrections, int units,
                      int epochs, uint64_t seed, PocketWeights& model) {
  // Products this small gain nothing from threads, and one thread gives one result.
  at::set_num_threads(1);
  torch::manual_seed(seed);
  const auto count = static_cast<int64_t>(samples.size());
  const auto length = static_cast<int64_t>(samples.features);
  const at::Tensor features =
      torch::from_blob(const_cast<uint8_t*>(samples.values.data()), {count, length}, at::kByte);
  const at::Tensor targets =
      torch::from_blob(const_cast<Correction*>(corrections.data()), {count, 3}) * kCorrectionGain;
  const at::Tensor labels =
      torch::tensor(std::vector<float>(samples.positive.begin(), samples.positive.end()));
  const at::Tensor mean =
      features.index_select(0, torch::randint(count, {4096})).to(at::kFloat).mean(0);
  // A bank of masks costs far less than drawing one for each sample.
  const at::Tensor masks =
      torch::dropout(torch::full({2 * kBatch, length}, 1 / kUnit), kInputDropout, true);

  const at::Tensor first = (torch::randn({units, length}) / std::sqrt(length)).requires_grad_();
  const at::Tensor first_bias = torch::zeros({units}).requires_grad_();
  const at::Tensor second =
      (torch::randn({PocketModel::kOutputs, units}) / std::sqrt(units)).requires_grad_();
  const at::Tensor second_bias = torch::zeros({PocketModel::kOutputs}).requires_grad_();
  torch::optim::AdamW optimiser(std::vector{first, first_bias, second, second_bias},
                                torch::optim::AdamWOptions().weight_decay(kWeightDecay));

  at::Tensor inputs = torch::empty({kBatch, length});
  const int64_t steps = std::max<int64_t>(epochs * count / kBatch, kLeastSteps);
  for (int64_t step = 0; step < steps; ++step) {
    optimiser.param_groups()[0].options().set_lr(kLearningRate *
                                                 (1 - static_cast<double>(step) / steps));
    const at::Tensor batch = torch::randint(count, {kBatch});
    inputs.copy_(features.index_select(0, batch))
        .sub_(mean)
        .mul_(masks.narrow(0, step % kBatch, kBatch));
    const at::Tensor outputs =
        torch::linear(torch::linear(inputs, first, first_bias).relu(), second, second_bias);
    const at::Tensor is_person = labels.index_select(0, batch);
    const at::Tensor misalignment = torch::huber_loss(
        outputs.narrow(1, 1, 3), targets.index_select(0, batch), at::Reduction::None, 0.5);
    const at::Tensor loss =
        torch::binary_cross_entropy_with_logits(outputs.select(1, 0), is_person) +
        (misalignment.sum(1) * is_person).mean();
    optimiser.zero_grad();
    loss.backward();
    optimiser.step();
  }

  const torch::NoGradGuard plain_values;
  const at::Tensor weights = first / kUnit;
  const at::Tensor biases = first_bias - weights.mv(mean);
  const at::Tensor gains = torch::tensor({1.0F, kCorrectionGain, kCorrectionGain, kCorrectionGain});
  const auto copy = [](const at::Tensor& from, float* to) {
    std::copy_n(from.data_ptr<float>(), from.numel(), to);
  };
  copy(second_bias / gains, model.header.output_bias);
  model.hidden.assign(units, {{}, std::vector<float>(length)});
  for (int i = 0; i < units; ++i) {
    auto& [unit, unit_weights] = model.hidden[i];
    copy(weights[i], unit_weights.data());
    copy(biases[i], &unit.bias);
    copy(second.select(1, i) / gains, unit.output_weights);
  }
}

}  // namespace tagalong::learn
