#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/cells.hpp"

namespace tagalong {

// Where scores at three sizes put the best one: -1..1 steps from the middle.
constexpr float steps_to_peak(float before, float middle, float after) {
  const float curvature = math::max(2 * middle - before - after, 1e-3F);
  return math::clamp(0.5F * (after - before) / curvature, -1.0F, 1.0F);
}

// Measures scale by a correlation along that axis, between three views of the target and their
// running averages. Being symmetric, it answers an unchanged target with no growth at all.
class SizeModel {
 public:
  static constexpr int kMaxSide = 12;
  static constexpr int kScratch = Cells::kPlanes * kMaxSide * kMaxSide;  // floats

  struct Fit {
    float growth;    // logarithm of the target's size over the box's
    float likeness;  // -1..1, of the box as given to the target
  };

  // A view is `side` cells across: 8 or 12.
  void reserve(int side, Arena& arena);
  // A rate of 1 forgets all else.
  void learn(Cells& cells, const GreyView& image, const Box& box, float* scratch, float rate);
  Fit fit(Cells& cells, const GreyView& image, const Box& box, float* scratch) const;

 private:
  void describe(Cells& cells, const GreyView& image, const Box& box, int view, float* out) const;
  int length() const { return Cells::kPlanes * side_ * side_; }
  float* average(int view) const { return averages_ + view * length(); }

  int side_ = 0;
  float* averages_ = nullptr;
};

}  // namespace tagalong
