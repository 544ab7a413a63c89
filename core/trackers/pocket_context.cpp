#include "core/trackers/pocket_context.hpp"

namespace tagalong {

HogLayout PocketContext::layout_around(const HogLayout& window) {
  HogLayout layout = window;
  layout.block = layout.block_stride = 1;
  layout.window_width += 2 * (window.window_width / 6 / window.cell * window.cell);
  layout.window_height += window.window_height * 3 / 7 / window.cell * window.cell;
  return layout;
}

int PocketContext::length(const HogLayout& window) {
  const HogLayout layout = layout_around(window);
  return math::round_up(layout.features() + layout.rows() * layout.columns(), kernels::kDotMultiple);
}

Status PocketContext::init(const HogLayout& window, Arena& arena) {
  if (const Status status = window.check(); !status.ok()) return status;
  layout_ = layout_around(window);
  window_height_ = window.window_height;
  const Status status = hog_.init(layout_, layout_.columns(), arena);
  cells_ = arena.take<uint8_t>(layout_.rows() * layout_.columns());
  features_ = arena.take<int16_t>(length(window));
  if (features_ != nullptr) __builtin_memset(features_, 0, length(window) * sizeof *features_);
  return status.ok() ? arena.status() : status;
}

const int16_t* PocketContext::describe(const GreyView& image, const Box& window) {
  const float scale = window.height / window_height_;
  const float width = layout_.window_width * scale;
  const Box region{window.centre_x() - width / 2, window.y, width, layout_.window_height * scale};
  hog_.describe(image, region, features_);
  add_brightness(image, region, features_ + layout_.features());
  return features_;
}

// About the mean and in units of the spread, so that exposure does not matter.
void PocketContext::add_brightness(const GreyView& image, const Box& region, int16_t* out) {
  constexpr int kMiddle = 128, kTypicalDeviation = 48, kNoise = 4;
  const int count = layout_.rows() * layout_.columns();
  const uint8_t* const cells = cells_;
  resample(image, region, layout_.columns(), layout_.rows(), cells_);
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += cells[i];
  const int mean = sum / count;
  int spread = 0;
  for (int i = 0; i < count; ++i) spread += math::abs(cells[i] - mean);
  const int gain = (kTypicalDeviation << 8) / (spread / count + kNoise);
  for (int i = 0; i < count; ++i) {
    out[i] = static_cast<int16_t>(math::clamp(kMiddle + ((cells[i] - mean) * gain >> 8), 0, 255));
  }
}

}  // namespace tagalong
