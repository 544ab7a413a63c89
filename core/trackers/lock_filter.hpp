#pragma once

#include "core/kernels/match.hpp"
#include "core/trackers/lock_features.hpp"

namespace tagalong {

// How the target is cut into cells, which is fixed at the start.
struct TargetCells {
  static constexpr int kMost = 96;  // of the filter

  explicit TargetCells(const Box& box);
  TargetCells() = default;

  float across = 0;  // of the box
  float down = 0;
  int columns = 0;  // of the filter, which takes in a little of the surroundings
  int rows = 0;
};

// A linear filter that is trained to answer 1 to the target and 0 to everything else. It keeps a
// few views of the target, the first among them, and goes on rehearsing those.
class LockFilter {
 public:
  void reserve(Arena& kept);
  void reset(const TargetCells& cells);

  // The part of a grid that the filter covers when its corner is at a cell.
  kernels::Window window(const CellGrid& grid, int x, int y) const;
  float score(const kernels::Window& window) const;

  // Each removes about the share `rate` of its error, and nothing where there is none.
  void raise(const kernels::Window& target, float rate);
  void lower(const kernels::Window& other, float most, float rate);
  void rehearse(float rate);

  void fade();
  // Keeps a view if it is unlike those kept, making room by merging the two that are most alike.
  void remember(const kernels::Window& target);

 private:
  static constexpr int kViews = 6;
  static constexpr int kValues = TargetCells::kMost * CellGrid::kChannels;

  template <class Visit>
  void each_cell(const kernels::Window& window, Visit visit) const;
  int32_t energy_of(const kernels::Window& window) const;
  void step(const kernels::Window& window, int32_t energy, float error);
  int16_t* view(int index) const { return views_ + index * kValues; }
  kernels::Window whole(const int16_t* values) const;
  float likeness(const kernels::Window& window, int index) const;
  int make_room();

  TargetCells cells_;
  int16_t* weights_ = nullptr;
  uint8_t* focus_ = nullptr;  // how freely each cell's weights move
  int16_t* views_ = nullptr;
  float shares_[kViews] = {};  // how many sightings each stands for, fading
  int32_t energies_[kViews] = {};
  int view_count_ = 0;
  int next_view_ = 0;
};

}  // namespace tagalong
