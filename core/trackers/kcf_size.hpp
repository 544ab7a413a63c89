#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/cells.hpp"

namespace tagalong {

// KCF's estimate of scale: a correlation along the axis of scale, between three views of the target
// and their running averages. Being symmetric, it answers an unchanged target with exactly 1.
class KcfSize {
 public:
  static constexpr int kSide = 12;
  static constexpr int kLength = Cells::kPlanes * kSide * kSide;  // floats of `scratch`

  struct Fit {
    float factor;    // to scale the box by
    float likeness;  // -1..1, of the box as given to the target
  };

  void reserve(Arena& arena);
  // A rate of 1 forgets all else.
  void learn(Cells& cells, const GreyView& image, const Box& box, float* scratch, float rate);
  Fit fit(Cells& cells, const GreyView& image, const Box& box, float* scratch) const;

 private:
  const float* average(int view) const { return averages_ + view * kLength; }

  float* averages_ = nullptr;
};

}  // namespace tagalong
