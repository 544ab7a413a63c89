#include "host/learn/pose/trained_models.hpp"

#include "host/io/progress.hpp"
#include "host/learn/pose/fine_tuner.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::learn {
namespace {

constexpr int kCalibrationSamples = 128;
constexpr int kCheckSamples = 512;
constexpr double kFineTuningRate = 0.01;

}  // namespace

Predictor in_floats(const Training& training) {
  return [&training](const Batch& batch) { return training.learner().predict(batch); };
}

Predictor in_integers(const network::ModelFile& model) {
  const std::shared_ptr estimator = network::PoseModel(model).estimator(model.model().camera());
  return [estimator](const Batch& batch) {
    std::vector<float> outputs;
    for (int64_t i = 0; i < batch.size(); ++i) {
      const auto [head, phi] = estimator->estimate(batch.image(i));
      outputs.insert(outputs.end(), {head.x, head.y, head.z, phi});
    }
    return outputs;
  };
}

Quantised quantise_trained(const Training& training, int steps) {
  int64_t next_batch = training.total_steps();
  const auto draw = [&](int size) {
    return random_batch(training.augmenter(), training.camera(), next_batch++, size);
  };

  network::FloatNetwork frontnet = training.learner().folded();
  const Batch calibration = draw(kCalibrationSamples);
  std::vector<GreyView> images(kCalibrationSamples);
  for (int i = 0; i < kCalibrationSamples; ++i) images[i] = calibration.image(i);
  network::calibrate(frontnet, images);

  const Batch check = draw(kCheckSamples);
  const std::vector<float> wanted = in_floats(training)(check);
  const auto gap_of = [&](const network::ModelFile& model) {
    return Answers{in_integers(model)(check), wanted}.loss();
  };
  const network::ModelFile calibrated = network::quantise(frontnet);
  Quantised result{calibrated, gap_of(calibrated), NAN};
  if (steps == 0) return result;

  FineTuner tuner(frontnet, training.backend());
  Progress bar("fine-tuning", steps);
  for (int step = 0; step < steps; ++step) {
    tuner.train(draw(training.settings().batch), step, kFineTuningRate * decay(step, steps));
    bar.advance();
  }
  const network::ModelFile fine_tuned = network::quantise(tuner.rounded());
  result.fine_tuned_gap = gap_of(fine_tuned);
  if (result.fine_tuned_gap < result.calibrated_gap) result.model = fine_tuned;
  return result;
}

}  // namespace tagalong::learn
