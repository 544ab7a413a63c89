#include "core/trackers/pocket_scanner.hpp"

namespace tagalong {

Status PocketScanner::init(const PocketModel& model, Arena& arena) {
  // A tracked region fits in one strip. Wider ones repeat a window's width of HOG per strip.
  constexpr int kMinStripWindows = 48;
  if (model.weights == nullptr) return Status::refused("no model was read");
  header_ = model.header;
  const HogLayout& layout = model.header.layout;
  max_blocks_ = math::round_up(layout.columns() + kMinStripWindows, kernels::kHogOverrun);
  const Status status = hog_.init(layout, max_blocks_, arena);
  filter_ = {model.weights, layout.columns(), layout.rows(), layout.planes(), hog_.plane_stride()};

  features_ = arena.take<int16_t>(filter_.rows * filter_.planes * filter_.plane_stride +
                                  2 * kernels::kHogOverrun);
  ring_ = arena.take<int16_t*>(2 * filter_.rows);
  sums_ = arena.take<int32_t>(max_blocks_ + kernels::kHogOverrun);
  return status.ok() ? arena.status() : status;
}

void PocketScanner::list_rows() {
  for (int row = 0; row < filter_.rows; ++row) {
    ring_[row] = ring_[filter_.rows + row] =
        features_ + row * filter_.planes * filter_.plane_stride;
  }
}

WindowGrid PocketScanner::grid_in(const Box& region, float scale) const {
  const HogLayout& layout = model().layout;
  const float step = layout.step() * scale;
  const float spare_x = region.width - layout.window_width * scale;
  const float spare_y = region.height - layout.window_height * scale;
  // The margin keeps rounding from dropping a window that fits exactly.
  const int steps_x = math::floor_to_int(spare_x / step + 0.01F);
  const int steps_y = math::floor_to_int(spare_y / step + 0.01F);
  if (steps_x < 0 || steps_y < 0) return {};
  return {region.x + (spare_x - steps_x * step) / 2, region.y + (spare_y - steps_y * step) / 2,
          scale, steps_x + 1, steps_y + 1};
}

Box PocketScanner::window(const WindowGrid& grid, float column, float row) const {
  const HogLayout& layout = model().layout;
  const float step = layout.step() * grid.scale;
  return {grid.x + column * step, grid.y + row * step, layout.window_width * grid.scale,
          layout.window_height * grid.scale};
}

}  // namespace tagalong
