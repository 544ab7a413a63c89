#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/adaptive.hpp"
#include "core/trackers/size_model.hpp"
#include "core/trackers/struck_features.hpp"
#include "core/trackers/struck_svm.hpp"

namespace tagalong {

struct StruckSettings {
  StruckFeatures features;
  int budget = 100;           // support vectors, 4..500; time and memory grow in proportion
  float slack_cost = 100;     // the SVM's C, 0.01..10000; higher fits each frame more closely
  int revisits = 10;          // ProcessOld steps a pattern, 0..100, each with 10 Optimize steps
  int learning_interval = 3;  // frames to each new pattern, 1..100; the paper has 1
  bool estimate_scale = true;
  LossSettings loss;
};

// The structured-output tracker of Hare, Saffari and Torr (2011).
class Struck : public AdaptiveTracker {
 public:
  Status init(const StruckSettings& settings, Arena& arena);

 private:
  Match search(const GreyView& image, const Box& box) override;
  Match resize(const GreyView& image, const Match& match) override;
  void learn(const GreyView& image, const Box& box, bool afresh) override;

  Status lay_out(Arena& arena);
  void describe_resized(const GreyView& image, const Box& box, float steps, uint8_t* out);
  int candidates() const;

  StruckSettings settings_;
  FeatureMap map_;
  StructuredSvm svm_;
  SizeModel size_;
  Cells size_cells_;
  float* size_scratch_ = nullptr;
  int length_ = 0;
  int frames_skipped_ = 0;
  float background_score_ = 0;
  float size_bias_ = 0;
  uint8_t* features_ = nullptr;
  float* losses_ = nullptr;
  float* scores_ = nullptr;
};

}  // namespace tagalong
