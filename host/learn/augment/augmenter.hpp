#pragma once

#include <cstdint>
#include <memory>

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/augment/look.hpp"
#include "host/pose/pose_set.hpp"

namespace tagalong {

struct AugmentSettings {
  double background_share = 1;  // of the samples, given backgrounds
  bool pitch = true;            // of frames that have more than 96 rows
  bool photometric = true;      // exposure, gamma, range, blur and noise
  double vignette = 1;          // the strongest; 0 turns it off
  bool mirror = true;
};

// Makes training samples of 160x96. Each depends only on the seed, its epoch and its index, so any
// number of threads may draw them in any order. Turning one step off leaves the others' draws as
// they were, so experiments differ in that step alone.
class Augmenter {
 public:
  static constexpr int kSampleBytes = kPoseWidth * kPoseHeight;

  // With null `backgrounds`, and where a frame has no mask, frames keep their own.
  Augmenter(PoseSet frames, std::shared_ptr<const Backgrounds> backgrounds,
            const AugmentSettings& settings, uint64_t seed);

  const PoseSet& frames() const { return frames_; }

  // Writes a sample of a random frame to `out`, and returns its label.
  PoseLabel sample(uint64_t epoch, uint64_t index, uint8_t* out) const;
  // The same from a given frame.
  PoseLabel sample_of(size_t frame, uint64_t epoch, uint64_t index, uint8_t* out) const;

 private:
  Look draw_look(cv::RNG& random) const;

  PoseSet frames_;
  std::shared_ptr<const Backgrounds> backgrounds_;
  AugmentSettings settings_;
  uint64_t seed_;
};

}  // namespace tagalong
