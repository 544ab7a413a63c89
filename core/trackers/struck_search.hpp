#pragma once

#include "core/trackers/struck_features.hpp"

namespace tagalong {

// Of a box, in the cells of a FeatureMap.
struct Shift {
  static constexpr int kReach = FeatureMap::kBoxCells;
  static constexpr int kCount = (2 * kReach + 1) * (2 * kReach + 1);

  int x;
  int y;
};

// Looks for the shift with the best score: on a coarse grid, then uphill from its best few points.
// `memo` has room for Shift::kCount scores, and `aspect` is the box's width over its height.
template <class Score>
class ShiftSearch {
 public:
  ShiftSearch(Score score, float* memo, float aspect)
      : score_(score), memo_(memo), aspect_(aspect) {
    for (int i = 0; i < Shift::kCount; ++i) memo[i] = kUnknown;
  }

  float score(int x, int y) {
    x = math::clamp(x, -kReach, kReach);
    y = math::clamp(y, -kReach, kReach);
    float& known = memo_[(y + kReach) * (2 * kReach + 1) + x + kReach];
    if (known == kUnknown) known = score_(x, y);
    return known;
  }

  Shift best() {
    Shift seeds[kSeeds] = {};
    float sum = 0;
    int count = 0;
    for (int y = -kReach / kStride * kStride; y <= kReach; y += kStride) {
      for (int x = -kReach / kStride * kStride; x <= kReach; x += kStride) {
        if (x * x + y * y > kReach * kReach || squared_distance({x, y}) > 1.2F) continue;
        sum += score(x, y);
        rank({x, y}, seeds, count++);
      }
    }
    mean_ = sum / count;
    Shift best{};
    for (const Shift seed : seeds) best = better(best, climb(seed));
    return best;
  }

  float mean() const { return mean_; }

 private:
  static constexpr int kBox = FeatureMap::kBoxCells;
  static constexpr int kReach = Shift::kReach;
  static constexpr float kNearPreference = 0.35F;  // score lost by a shift of the box's mean side
  static constexpr float kUnknown = 1e30F;
  static constexpr int kStride = 3;
  static constexpr int kSeeds = 3;

  // In geometric means of the box's sides, so that near means the same along both axes.
  float squared_distance(Shift shift) const {
    return (shift.x * shift.x * aspect_ + shift.y * shift.y / aspect_) / (kBox * kBox);
  }
  float merit(Shift shift) {
    return score(shift.x, shift.y) - kNearPreference * squared_distance(shift);
  }
  Shift better(Shift a, Shift b) { return merit(b) > merit(a) ? b : a; }

  // Keeps `seeds` as the best of the shifts seen, in order.
  void rank(Shift shift, Shift* seeds, int seen) {
    int place = math::min(seen, kSeeds - 1);
    if (seen >= kSeeds && merit(shift) <= merit(seeds[place])) return;
    for (; place > 0 && merit(shift) > merit(seeds[place - 1]); --place)
      seeds[place] = seeds[place - 1];
    seeds[place] = shift;
  }

  Shift climb(Shift at) {
    for (int steps = 0; steps < 2 * kStride; ++steps) {
      const Shift across = better({at.x - 1, at.y}, {at.x + 1, at.y});
      at = better(at, better(across, better({at.x, at.y - 1}, {at.x, at.y + 1})));
    }
    return at;
  }

  Score score_;
  float* memo_;
  float aspect_;
  float mean_ = 0;
};

}  // namespace tagalong
