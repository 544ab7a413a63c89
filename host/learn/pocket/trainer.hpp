#pragma once

#include "host/io/progress.hpp"
#include "host/learn/pocket/hidden_layer.hpp"
#include "host/learn/pocket/training_set.hpp"

namespace tagalong::learn {

struct PocketRecipe {
  HogLayout layout;
  float box_height = 0.5F;  // m
  double lambda = 10;
  int hidden_units = 24;
  int copies = 8;  // of each own person; strangers get a quarter, and the second stage 8 times more
  int rounds = 3;  // of hard-negative mining, in each stage
  uint64_t seed = 1;

  int fits() const { return (hidden_units > 0 ? 2 : 1) * (rounds + 1); }
};

// Trains the scan, and then the second stage on the mistakes that the scan makes.
class PocketTrainer {
 public:
  PocketTrainer(const PocketRecipe& recipe, PocketPart part);

  // Advances `progress` once for each of the recipe's fits.
  void train(Progress* progress = nullptr);
  // Fits the scan again, to the windows already collected.
  void fit_scan(double lambda);

  PocketFile model(float threshold = 0) const;

 private:
  void train_scan(Progress* progress);
  void train_checker(Progress* progress);

  PocketRecipe recipe_;
  SceneSupply scenes_;
  Samples scan_samples_;
  LinearClassifier scan_;
  PocketWeights weights_;
};

}  // namespace tagalong::learn
