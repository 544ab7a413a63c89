#include "core/trackers/pocket_context.hpp"

namespace tagalong {
namespace {

// About the mean and in units of the spread, so that exposure does not matter.
void standardise(int16_t* levels, int count) {
  constexpr int kMiddle = 128, kTypicalDeviation = 48, kNoise = 4;
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += levels[i];
  const int mean = sum / count;
  int spread = 0;
  for (int i = 0; i < count; ++i) spread += math::abs(levels[i] - mean);
  const int gain = (kTypicalDeviation << 8) / (spread / count + kNoise);
  for (int i = 0; i < count; ++i) {
    levels[i] =
        static_cast<int16_t>(math::clamp(kMiddle + ((levels[i] - mean) * gain >> 8), 0, 255));
  }
}

}  // namespace

HogLayout PocketContext::layout_around(const HogLayout& window) {
  HogLayout layout = window;
  layout.block = layout.block_stride = 1;
  layout.window_width += 2 * (window.window_width / 6 / window.cell * window.cell);
  layout.window_height += window.window_height * 3 / 7 / window.cell * window.cell;
  return layout;
}

int PocketContext::length(const HogLayout& window) {
  const HogLayout layout = layout_around(window);
  return math::round_up(layout.features() + layout.rows() * layout.columns(),
                        kernels::kDotMultiple);
}

Status PocketContext::init(const HogLayout& window, Arena& arena) {
  if (const Status status = window.check(); !status.ok()) return status;
  layout_ = layout_around(window);
  window_height_ = window.window_height;
  const Status status = hog_.init(layout_, layout_.columns(), arena);
  length_ = length(window);
  features_ = arena.take<int16_t>(length_);
  return status.ok() ? arena.status() : status;
}

const int16_t* PocketContext::describe(const GreyView& image, const Box& window) {
  const float scale = window.height / window_height_;
  const float width = layout_.window_width * scale;
  const Box region{window.centre_x() - width / 2, window.y, width, layout_.window_height * scale};
  for (int i = length_ - kernels::kDotMultiple; i < length_; ++i) features_[i] = 0;
  int16_t* brightness = features_ + layout_.features();
  hog_.describe(image, region, features_, brightness);
  standardise(brightness, layout_.rows() * layout_.columns());
  return features_;
}

}  // namespace tagalong
