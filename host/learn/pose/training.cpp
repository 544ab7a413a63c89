#include "host/learn/pose/training.hpp"

#include <cmath>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/progress.hpp"
#include "host/learn/pose/fingerprint.hpp"
#include "host/learn/pose/samples.hpp"
#include "host/network/frontnet.hpp"
#include "host/pose/random.hpp"
#include "host/pose/scores.hpp"

namespace tagalong::learn {
namespace {

std::string describe(const PoseSet& frames, bool with_masks) {
  Fingerprint fingerprint;
  std::vector<uint8_t> mask(kPoseWidth * kPoseMaxRows + PackedMask::kSlack);
  for (const PoseFrame& frame : frames) {
    fingerprint.add(frame.image.data, frame.image.total());
    fingerprint.add(frame.record.label.data(), sizeof frame.record.label);
    if (!with_masks || !frame.mask) continue;
    frame.mask->unpack(0, frame.image.rows, mask.data());
    fingerprint.add(mask.data(), frame.image.total());
  }
  return fingerprint.text(frames.size());
}

std::string describe(const Backgrounds& backgrounds) {
  Fingerprint fingerprint;
  for (size_t i = 0; i < backgrounds.size(); ++i) {
    fingerprint.add(backgrounds[i].data, backgrounds[i].total());
  }
  return fingerprint.text(backgrounds.size());
}

std::map<std::string, std::string> recipe_of(const TrainingSettings& settings,
                                             const PoseSplit& split,
                                             const Backgrounds* backgrounds) {
  using fmt::to_string;
  const auto& [background_share, pitch, photometric, vignette, mirror] = settings.augment;
  const bool swapping = backgrounds != nullptr;
  return {{"--network", settings.network},
          {"--epochs", to_string(settings.epochs)},
          {"--steps", to_string(settings.steps)},
          {"--batch", to_string(settings.batch)},
          {"--learning-rate", to_string(settings.learning_rate)},
          {"--validation", to_string(settings.validation)},
          {"--seed", to_string(settings.seed)},
          {"--background-share", to_string(background_share)},
          {"--no-pitch", to_string(!pitch)},
          {"--no-photometric", to_string(!photometric)},
          {"--vignette", to_string(vignette)},
          {"--no-mirror", to_string(!mirror)},
          {"the set of training frames", describe(split.training, swapping)},
          {"the set of validation frames", describe(split.validation, swapping)},
          {"the set of backgrounds", swapping ? describe(*backgrounds) : "empty"}};
}

}  // namespace

Training::Training(const PoseSet& frames, const std::shared_ptr<const Backgrounds>& backgrounds,
                   const TrainingSettings& settings, Backend backend)
    : settings_(settings),
      backend_(backend),
      backgrounds_(backgrounds),
      frontnet_(std::apply(network::frontnet_layers, kFrontnets.at(settings.network))),
      split_(split_for_validation(frames, settings.validation, settings.seed)),
      augmenter_(split_.training, backgrounds, settings.augment, settings.seed),
      learner_(frontnet_, mean_label(records_of(split_.training)), settings.seed, backend),
      progress_{recipe_of(settings, split_, backgrounds.get())} {}

std::string Training::description() const {
  return fmt::format(
      "Frontnet {} on {} frames, for {} epochs of {} steps of {}, with seed {}. Held out: {} ({} "
      "frames).",
      settings_.network, split_.training.size(), settings_.epochs, settings_.steps, settings_.batch,
      settings_.seed, split_.held_out, split_.validation.size());
}

void Training::step() {
  const int64_t step = progress_.step++;
  const float loss = learner_.train(random_batch(augmenter_, camera(), step, settings_.batch), step,
                                    settings_.learning_rate * decay(step, total_steps()));
  if (!std::isfinite(loss)) {
    throw Error("the loss is {} at step {}; check the labels' units, or lower --learning-rate",
                loss, step + 1);
  }
  progress_.loss_sum += loss;
}

void Training::finish_epoch() {
  EpochLosses& losses = progress_.epochs.emplace_back();
  losses.training = std::exchange(progress_.loss_sum, 0) / settings_.steps;
  std::string line = fmt::format("epoch {}/{}: loss {:.4f}", progress_.epochs.size(),
                                 settings_.epochs, losses.training);
  if (!split_.validation.empty()) {
    const Predictor predictor = [this](const Batch& batch) { return learner_.predict(batch); };
    const Augmenter augmenter(split_.validation, backgrounds_, settings_.augment, ~settings_.seed);
    losses.validation = answers_to_samples(predictor, camera(), augmenter).loss();
    losses.plain_validation = answers_to_frames(predictor, camera(), split_.validation).loss();
    line += fmt::format(", validation {:.4f}, or {:.4f} without augmentation", losses.validation,
                        losses.plain_validation);
  }
  fmt::print(stderr, "{}\n", line);
}

void Training::save(const fs::path& checkpoint) {
  progress_.state = learner_.state();
  write_checkpoint(checkpoint, progress_);
}

void Training::run(const fs::path& checkpoint, bool restart,
                   const std::function<void()>& after_epoch) {
  fmt::print(stderr, "{}{}\n", description(), backend_ == Backend::kCuda ? " Using CUDA." : "");
  if (!restart && fs::exists(checkpoint)) {
    progress_ = read_checkpoint(checkpoint, progress_.recipe);
    learner_.restore(progress_.state);
    fmt::print(stderr, "{}: resuming after step {} of {}\n", checkpoint, progress_.step,
               total_steps());
  } else {
    save(checkpoint);
  }
  const GracefulStop graceful;
  while (progress_.step < total_steps()) {
    const int64_t epoch = progress_.step / settings_.steps + 1;
    const int64_t end = epoch * settings_.steps;
    {
      Progress bar(fmt::format("epoch {}/{}", epoch, settings_.epochs), end - progress_.step);
      while (progress_.step < end && !stop_requested()) {
        step();
        const int64_t done = settings_.steps - (end - progress_.step);
        bar.advance(fmt::format("loss {:.4f}", progress_.loss_sum / done));
      }
    }
    if (progress_.step == end) finish_epoch();
    save(checkpoint);
    if (progress_.step == end && after_epoch) after_epoch();
    if (stop_requested()) {
      throw Error("stopped after step {} of {}; the same command resumes from {}", progress_.step,
                  total_steps(), checkpoint);
    }
  }
}

}  // namespace tagalong::learn
