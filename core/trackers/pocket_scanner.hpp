#pragma once

#include "core/trackers/pocket_model.hpp"

namespace tagalong {

// Windows of one size, one block's step apart.
struct WindowGrid {
  float x = 0;  // the first window's corner
  float y = 0;
  float scale = 1;  // of the model's window
  int columns = 0;
  int rows = 0;
};

// Scores every window of a grid. Its workspace does not depend on the frame.
class PocketScanner {
 public:
  Status init(const PocketModel& model, Arena& arena);

  const PocketModel::Header& model() const { return header_; }

  // As many windows as fit, centred in `region`; none if it is too small.
  WindowGrid grid_in(const Box& region, float scale) const;
  Box window(const WindowGrid& grid, float column, float row) const;
  float score(int32_t sum) const { return model().weight_scale * sum + model().bias; }

  // Calls `visit(first_column, row, sums, count)` on runs of windows; score() converts a sum.
  template <class Visit>
  void scan(const GreyView& image, const WindowGrid& grid, Visit visit) {
    list_rows();
    const int strip = max_blocks_ - filter_.columns + 1;
    for (int first = 0; first < grid.columns && grid.rows > 0; first += strip) {
      const int count = math::min(strip, grid.columns - first);
      hog_.extract(
          image, window(grid, first, 0).x, grid.y, grid.scale, count + filter_.columns - 1,
          grid.rows + filter_.rows - 1, [this](int row) { return ring_[row % filter_.rows]; },
          [&](int last_row) {
            const int row = last_row + 1 - filter_.rows;
            if (row < 0) return;
            kernels::fast::correlate_row(filter_, ring_ + row % filter_.rows, count, sums_);
            visit(first, row, sums_, count);
          });
    }
  }

 private:
  void list_rows();

  PocketModel::Header header_;
  kernels::Filter filter_{};
  HogRows hog_;
  int max_blocks_ = 0;
  int16_t* features_ = nullptr;
  int16_t** ring_ = nullptr;  // a window's height of feature rows, listed twice so as not to wrap
  int32_t* sums_ = nullptr;
};

}  // namespace tagalong
