#include "host/learn/pose/fine_tuner.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/fake_quantize_per_tensor_affine.h>

#include "host/learn/pose/tensors.hpp"

namespace tagalong::learn {
namespace {

constexpr int kMaxWeight = 127;
constexpr int kMaxActivation = 255;
// The last layer's outputs have no step, so its biases move as if it were this, in m or rad.
constexpr float kOutputStep = 0.001F;

// Parameters count in steps, so one learning rate suits layers whose weights differ a hundredfold.
struct SteppedLayer {
  Affine steps;
  at::Tensor weight_scales;
  float activation_scale;

  Affine rounded() const {
    return {steps.shape,
            at::fake_quantize_per_tensor_affine(steps.weights, 1.0, 0, -kMaxWeight, kMaxWeight) *
                weight_scales,
            steps.biases * activation_scale};
  }
};

}  // namespace

struct FineTuner::Tensors {
  network::FloatNetwork calibrated;
  Backend backend;
  std::vector<Affine> teacher = {};
  std::vector<SteppedLayer> student = {};
  Adam adam = {};

  std::vector<Affine> rounded() const {
    std::vector<Affine> layers;
    layers.reserve(student.size());
    for (const SteppedLayer& layer : student) layers.push_back(layer.rounded());
    return layers;
  }

  at::Tensor run_student(const at::Tensor& images) const {
    return run_folded(rounded(), images, backend, [this](size_t i, const at::Tensor& activations) {
      return at::fake_quantize_per_tensor_affine(activations, student[i].activation_scale, 0, 0,
                                                 kMaxActivation);
    });
  }
};

FineTuner::FineTuner(const network::FloatNetwork& calibrated, Backend backend)
    : tensors_(std::make_unique<Tensors>(calibrated, backend)) {
  Adam& adam = tensors_->adam;
  for (const network::FloatLayer& layer : calibrated.layers) {
    const at::Tensor weights = to_tensor(layer.weights, weight_sizes(layer.shape), backend);
    const at::Tensor biases = to_tensor(layer.biases, {layer.shape.channels}, backend);
    tensors_->teacher.push_back({layer.shape, weights, biases});
    const at::Tensor scales = (weights.abs().amax({1, 2, 3}, true) / kMaxWeight).clamp_min(1e-20);
    const float step = layer.range ? *layer.range / kMaxActivation : kOutputStep;
    tensors_->student.push_back(
        {{layer.shape, adam.add(weights / scales), adam.add(biases / step)}, scales, step});
  }
}

FineTuner::~FineTuner() = default;

void FineTuner::train(const Batch& batch, int64_t step, double learning_rate) {
  const at::Tensor images = images_of(batch, tensors_->backend);
  const at::Tensor target = run_folded(tensors_->teacher, images, tensors_->backend);
  tensors_->adam.minimise((tensors_->run_student(images) - target).abs().mean(0).sum(), step,
                          learning_rate);
}

std::vector<float> FineTuner::predict(const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  return to_values(tensors_->run_student(images_of(batch, tensors_->backend)));
}

network::FloatNetwork FineTuner::rounded() const {
  network::FloatNetwork result = tensors_->calibrated;
  copy_layers(tensors_->rounded(), result);
  for (size_t i = 0; i < result.layers.size(); ++i) {
    result.layers[i].weight_scales = to_values(tensors_->student[i].weight_scales);
  }
  return result;
}

}  // namespace tagalong::learn
