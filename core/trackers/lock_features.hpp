#pragma once

#include "core/trackers/cell_rows.hpp"

namespace tagalong {

// Cells laid over part of an image.
struct CellGrid {
  static constexpr int kLevels = 4;
  static constexpr int kChannels = kernels::kDirections + kLevels;
  static constexpr int kOne = 128;  // the most that a feature can be
  static constexpr int kMaxSide = 24;

  Box region;
  int columns = 0;  // a multiple of 4
  int rows = 0;
  int16_t* features = nullptr;  // kChannels for each cell in turn
  uint8_t* tones = nullptr;     // the brightness of each cell

  float cell_width() const { return region.width / columns; }
  float cell_height() const { return region.height / rows; }
};

// Describes each cell by its gradients in 8 directions, and by which of 4 levels of brightness it
// is near. Both are relative to the target's usual surroundings, so that those score nothing.
class LockFeatures {
 public:
  // `passing` need only last through a call.
  void reserve(Arena& passing);

  // Notes a jump in exposure, which tones are then corrected for. First moves the idea of the usual
  // light towards this frame's by `adapt`, 0..1.
  void meter(const GreyView& image, float adapt);

  // First moves the idea of the surroundings towards this grid by `adapt`, 0..1.
  void describe(const GreyView& image, const CellGrid& grid, float adapt);

 private:
  void describe_row(const CellGrid& grid, int y) const;
  void add_levels(const CellGrid& grid, float adapt);
  void centre(const GreyView& image, const CellGrid& grid, float adapt);
  float* pooled(int y) const;

  CellRows rows_;
  float* pooled_ = nullptr;  // the last three rows
  float usual_light_ = 0;
  float exposure_ = 1;
  float usual_tone_ = 0;
  float usual_[CellGrid::kChannels] = {};
};

}  // namespace tagalong
