#pragma once

#include <filesystem>
#include <string>

#include "host/learn/augment/augmenter.hpp"
#include "host/learn/pose/checkpoint.hpp"
#include "host/learn/pose/learner.hpp"
#include "host/learn/pose/schedule.hpp"
#include "host/pose/split.hpp"

namespace tagalong::learn {

// The input's width and the first layer's channels.
inline const std::map<std::string, std::pair<int, int>> kFrontnets{
    {"160x32", {160, 32}}, {"160x16", {160, 16}}, {"80x32", {80, 32}}};

// The defaults are the paper's schedule.
struct TrainingSettings {
  std::string network = "160x32";  // one of kFrontnets
  int epochs = 100;
  int steps = 320;  // in an epoch
  int batch = 64;
  double learning_rate = 1e-3;  // at the start
  double validation = 0.2;      // share of the frames
  uint64_t seed = 1;
  AugmentSettings augment;
};

// One run of training in floating point, from a data set to a network.
class Training {
 public:
  // With null `backgrounds`, frames keep their own.
  Training(const PoseSet& frames, const std::shared_ptr<const Backgrounds>& backgrounds,
           const TrainingSettings& settings, Backend backend);

  // Carries on from the checkpoint, if there is one and `restart` is false. It is saved after each
  // epoch, and on an interrupt, which then ends the run with an error.
  void run(const std::filesystem::path& checkpoint, bool restart,
           const std::function<void()>& after_epoch = {});
  // Draws the next batch and learns from it.
  void step();

  const TrainingSettings& settings() const { return settings_; }
  const Camera& camera() const { return frontnet_.camera; }
  Backend backend() const { return backend_; }
  const PoseSplit& split() const { return split_; }
  const Augmenter& augmenter() const { return augmenter_; }
  const Learner& learner() const { return learner_; }
  const std::vector<EpochLosses>& losses() const { return progress_.epochs; }
  // The schedule and the frames, in two sentences.
  std::string description() const;
  int64_t total_steps() const { return int64_t{settings_.epochs} * settings_.steps; }

 private:
  void finish_epoch();
  void save(const std::filesystem::path& checkpoint);

  TrainingSettings settings_;
  Backend backend_;
  std::shared_ptr<const Backgrounds> backgrounds_;
  network::FloatNetwork frontnet_;
  PoseSplit split_;
  Augmenter augmenter_;
  Learner learner_;
  Checkpoint progress_;
};

}  // namespace tagalong::learn
