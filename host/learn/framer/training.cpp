#include "host/learn/framer/training.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <fmt/format.h>

#include "core/trackers/lock_framer.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/learn/pose/tensors.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::learn {
namespace {

constexpr Backend kBackend = Backend::kProcessor;
constexpr int kBatch = 128;
constexpr int kCropsOfAScene = 4;
constexpr int kPixels = Framer::kSide * Framer::kSide;
constexpr int kLabels = 6;  // a BoxChange, and whether a body is there, or a head
constexpr double kPeakRate = 0.003;
// Training sees (pixel - kMean) / kSpread, which is folded into the first layer afterwards.
constexpr float kMean = 128;
constexpr float kSpread = 40;

network::FloatNetwork untrained() {
  network::FloatNetwork framer{
      network::frontnet_camera(Framer::kSide, Framer::kSide), {}, network::Task::kFramer};
  framer.add_convolution(16, 4, 2).shape.padding = 0;  // zeros would not be the mean
  framer.add_convolution(24, 3, 2);
  framer.add_convolution(24, 3, 1);
  framer.add_convolution(32, 3, 2);
  framer.add_dense(64);
  framer.add_dense(2 * Framer::kOutputs);
  return framer;
}

// A box as a tracker might hold it: usually close, and sometimes well off.
Box misplaced(const Box& box, cv::RNG& random) {
  const float spread = random.uniform(0.4F, 1.3F);
  const auto error = [&](float deviation) {
    return deviation * spread * std::clamp(static_cast<float>(random.gaussian(1)), -2.0F, 2.0F);
  };
  const float size = error(0.17F);
  return BoxChange{error(0.16F), error(0.11F), size + error(0.17F), size + error(0.07F)}.applied_to(
      box);
}

struct Crops {
  std::vector<uint8_t> pixels = std::vector<uint8_t>(size_t{kBatch} * kPixels);
  std::vector<float> labels;
};

Crops draw_crops(const Subjects& subjects, const Backgrounds& backgrounds, cv::RNG& random) {
  Crops crops;
  FramerScene scene;
  for (int i = 0; i < kBatch; ++i) {
    if (i % kCropsOfAScene == 0) scene = draw_scene(subjects, backgrounds, random);
    const Box held = misplaced(scene.box, random);
    Framer::crop(view_of(scene.image), held, &crops.pixels[i * kPixels]);
    const BoxChange change = BoxChange::between(held, scene.box);
    crops.labels.insert(crops.labels.end(), {change.x, change.y, change.width, change.height,
                                             scene.present && !scene.head ? 1.0F : 0.0F,
                                             scene.present && scene.head ? 1.0F : 0.0F});
  }
  return crops;
}

at::Tensor run(const std::vector<Affine>& layers, const Crops& crops) {
  const std::vector<float> pixels(crops.pixels.begin(), crops.pixels.end());
  at::Tensor x = to_tensor(pixels, {kBatch, 1, Framer::kSide, Framer::kSide}, kBackend);
  x.sub_(kMean).div_(kSpread);
  for (const Affine& layer : layers) {
    x = layer.shape.width() > 1 ? layer.convolve(x) : layer.dense(x);
    if (&layer != &layers.back()) x = x.relu_();
  }
  return x;
}

// The change is learnt by its absolute error, and that error's size by Laplace's likelihood.
at::Tensor loss_of(const at::Tensor& both_kinds, const at::Tensor& labels) {
  const at::Tensor outputs = both_kinds.view({kBatch, 2, Framer::kOutputs});
  const at::Tensor present = labels.narrow(1, 4, 2).unsqueeze(2);
  const at::Tensor errors = (outputs.narrow(2, 0, 4) - labels.narrow(1, 0, 4).unsqueeze(1)).abs();
  const at::Tensor by_axis = errors.narrow(2, 0, 2) + errors.narrow(2, 2, 2) / 2;
  const at::Tensor expected = outputs.narrow(2, Framer::kErrorAcross, 2);
  const at::Tensor surprise = by_axis.detach() * (-expected).exp() + expected;
  return ((10 * by_axis + 0.3 * surprise) * present).mean() +
         0.7 *
             at::binary_cross_entropy_with_logits(outputs.narrow(2, Framer::kPresence, 1), present);
}

}  // namespace

network::FloatNetwork train_framer(const Subjects& subjects, const Backgrounds& backgrounds,
                                   const FramerSchedule& schedule) {
  cv::RNG random(schedule.seed);
  network::FloatNetwork framer = untrained();
  Adam adam;
  std::vector<Affine> layers;
  for (const network::FloatLayer& layer : framer.layers) {
    const network::LayerShape& shape = layer.shape;
    const bool last = &layer == &framer.layers.back();
    std::vector<float> values(size_t{1} * shape.channels * shape.taps());
    random.fill(values, cv::RNG::NORMAL, 0, (last ? 0.05 : 1.2) / std::sqrt(shape.taps()));
    const at::Tensor weights = to_tensor(values, weight_sizes(shape), kBackend);
    const at::Tensor biases = weights.new_zeros({shape.channels});
    if (last) biases.view({2, -1}).narrow(1, Framer::kErrorAcross, 2).fill_(-2);
    layers.push_back({shape, adam.add(weights), adam.add(biases)});
  }

  Progress progress("training", schedule.steps);
  float usual_loss = 0;
  for (int step = 0; step < schedule.steps; ++step) {
    const Crops crops = draw_crops(subjects, backgrounds, random);
    const at::Tensor loss =
        loss_of(run(layers, crops), to_tensor(crops.labels, {kBatch, kLabels}, kBackend));
    const double done = (step + 0.5) / schedule.steps;
    adam.minimise(loss, step, kPeakRate * std::min(done / 0.03, 1 - done));
    usual_loss += (loss.item<float>() - usual_loss) / static_cast<float>(std::min(step + 1, 200));
    progress.advance(fmt::format("loss {:.3f}", usual_loss));
  }

  const at::NoGradGuard no_gradients;
  Affine& first = layers.front();
  first.weights = first.weights / kSpread;
  first.biases = first.biases - kMean * first.weights.sum({1, 2, 3});
  copy_layers(layers, framer);
  return framer;
}

network::ModelFile quantise_framer(network::FloatNetwork framer, const Subjects& subjects,
                                   const Backgrounds& backgrounds) {
  cv::RNG random;
  const Crops crops = draw_crops(subjects, backgrounds, random);
  std::vector<GreyView> images(kBatch, {nullptr, Framer::kSide, Framer::kSide, Framer::kSide});
  for (size_t i = 0; i < images.size(); ++i) images[i].data = &crops.pixels[i * kPixels];
  network::calibrate(framer, images);
  return network::quantise(framer);
}

}  // namespace tagalong::learn
