#pragma once

#include "host/cli/learning/augment_options.hpp"
#include "host/cli/learning/device_options.hpp"
#include "host/learn/pose/training.hpp"

namespace tagalong::cli {

// What `train pose` and `experiment backgrounds` share.
struct TrainingOptions {
  PoseData data;
  AugmentOptions augmentation;
  learn::TrainingSettings settings;
  int fine_tune_steps = 200;
  DeviceOptions device;
  bool restart = false;
  bool json = false;

  void declare(CLI::App& app) {
    add_pose_data_options(app, data);
    add_pose_selection_options(app, data.selection);
    augmentation.declare(app, data);
    app.add_option("--network", settings.network, "Frontnet's input width and channels")
        ->check(CLI::IsMember(learn::kFrontnets));
    app.add_option("--epochs", settings.epochs, "Each ends with validation and a checkpoint")
        ->check(between(1, 100'000));
    app.add_option("--steps", settings.steps, "Batches in an epoch")->check(between(1, 1'000'000));
    app.add_option("--batch", settings.batch, "Samples in a batch")->check(between(2, 256));
    app.add_option("--learning-rate", settings.learning_rate, "Adam's at first; it falls to zero")
        ->check(between(1e-6, 0.1));
    app.add_option("--validation", settings.validation,
                   "Share of the frames to hold out, by subject or clip")
        ->check(between(0, 0.5));
    app.add_option("--seed", settings.seed, "Of the split, the first weights and the samples");
    app.add_option("--fine-tune-steps", fine_tune_steps,
                   "Batches of training under int8 rounding; 0 only calibrates")
        ->check(between(0, 1'000'000));
    device.declare(app);
    app.add_flag("--restart", restart, "Train afresh, replacing any checkpoint");
    app.add_flag("--json", json, "Print the scores as JSON");
  }

  // Call it before loading any data.
  learn::Backend set_up() {
    settings.augment = augmentation.settings;
    return device.set_up();
  }
};

}  // namespace tagalong::cli
