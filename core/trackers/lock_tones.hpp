#pragma once

#include "core/trackers/lock_features.hpp"

namespace tagalong {

// Which greys are commoner on the target than around it. Unlike its outline, that changes little
// as it bends and turns.
class LockTones {
 public:
  // `passing` must last from survey() through share().
  void reserve(Arena& passing);

  // A rate of 1 forgets all else.
  void learn(const CellGrid& grid, const Box& box, float rate);

  void survey(const CellGrid& grid);
  // How much of a rectangle of the surveyed cells looks like the target, 0..1.
  float share(int x, int y, int columns, int rows) const {
    const uint16_t* const top = sums_ + y * kStride + x;
    const uint16_t* const bottom = top + rows * kStride;
    return static_cast<float>(bottom[columns] - bottom[0] - top[columns] + top[0]) /
           static_cast<float>(kSure * columns * rows);
  }

 private:
  static constexpr int kBins = 16;
  static constexpr int kStride = CellGrid::kMaxSide + 1;
  static constexpr int kSure = 64;

  float target_[kBins] = {};
  float around_[kBins] = {};
  uint16_t* sums_ = nullptr;  // over all cells above and to the left
};

}  // namespace tagalong
