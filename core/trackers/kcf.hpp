#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/adaptive.hpp"
#include "core/trackers/cells.hpp"
#include "core/trackers/kcf_filter.hpp"
#include "core/trackers/size_model.hpp"

namespace tagalong {

enum class KcfFeatures { kRaw, kHog };

struct KcfSettings {
  KcfFeatures features = KcfFeatures::kHog;
  KcfKernel kernel = KcfKernel::kGaussian;
  int cells = 32;               // on a side of the window: 16, 24 or 32
  int cell_pixels = 4;          // samples on a side of a cell, 2 or 4
  float padding = 1.8F;         // window minus box, in geometric means of the box's sides, 0.5..4
  float learning_rate = 0.02F;  // share of the model that each frame replaces, 0..0.5
  bool estimate_scale = true;
  LossSettings loss;

  // Fits the STM32F405.
  static constexpr KcfSettings pocket() {
    KcfSettings settings;
    settings.cells = 24;
    settings.cell_pixels = 2;
    settings.padding = 1.4F;  // with fewer cells, more of them must fall on the target
    settings.learning_rate = 0.035F;
    return settings;
  }
};

// The kernelized correlation filter of Henriques, Caseiro, Martins and Batista (2015).
class Kcf : public AdaptiveTracker {
 public:
  Status init(const KcfSettings& settings, Arena& arena);

 private:
  Match search(const GreyView& image, const Box& box) override;
  Match resize(const GreyView& image, const Match& match) override;
  void learn(const GreyView& image, const Box& box, bool afresh) override;

  Status lay_out(Arena& arena);
  Box window_around(const Box& box) const;
  void sample(const GreyView& image, const Box& box, const float* taper);
  void focus_on(const Box& box);
  void split_brightness();
  int channels() const;

  KcfSettings settings_;
  Cells cells_;
  KcfFilter filter_;
  SizeModel size_;
  float* sample_ = nullptr;
  float* cosine_ = nullptr;  // the taper for searching
  float* focus_ = nullptr;   // a narrower one for learning, which keeps the background out
};

}  // namespace tagalong
