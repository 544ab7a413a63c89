#pragma once

#include "core/trackers/cell_rows.hpp"

namespace tagalong {

// Describes a region of an image as a square grid of cells: a histogram of oriented gradients and
// the brightness of each. Cost follows the grid, whatever the size of the region or the image.
class Cells {
 public:
  static constexpr int kDirections = kernels::kDirections;
  static constexpr int kPlanes = kernels::kPooledPlanes;

  // For grids of up to `side` cells, a multiple of 4, each sampled as 2 or 4 pixels a side.
  void reserve(int side, int cell, Arena& arena);

  // Writes kPlanes planes of side * side. The directions are 0..1 after their contrast is evened
  // out, opposites are neighbours, and the last plane is brightness, 0..255.
  void describe(const GreyView& image, const Box& region, int side, float* planes);

 private:
  void even_out(int side, float* planes);

  CellRows rows_;
  float* energy_ = nullptr;
  float* gain_ = nullptr;
};

}  // namespace tagalong
