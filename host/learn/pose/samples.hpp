#pragma once

#include "host/learn/augment/augmenter.hpp"
#include "host/learn/pose/batch.hpp"
#include "host/pose/scores.hpp"

// Batches at the size of a network's camera.
namespace tagalong::learn {

// Batch number `step` of an endless series, each sample from a random frame.
Batch random_batch(const Augmenter& augmenter, const Camera& camera, int64_t step, int size);

using Predictor = std::function<std::vector<float>(const Batch&)>;

// What `predictor` answers to a list of samples, beside their labels. Both are [sample][output].
struct Answers {
  std::vector<float> predicted;
  std::vector<float> labels;

  // The sum of the four L1 losses.
  double loss() const;
  PosePredictions poses() const;
};

// To each frame's level view.
Answers answers_to_frames(const Predictor& predictor, const Camera& camera, const PoseSet& frames);
// To one sample of each frame, which is the same at every call.
Answers answers_to_samples(const Predictor& predictor, const Camera& camera,
                           const Augmenter& augmenter);

}  // namespace tagalong::learn
