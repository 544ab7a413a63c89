#pragma once

#include "core/trackers/hog.hpp"

namespace tagalong {

// What the second stage sees of a window: the HOG cells of the window, its sides and the chest
// below it, then the brightness of those cells, which tells dark on light from light on dark.
class PocketContext {
 public:
  static HogLayout layout_around(const HogLayout& window);
  // Padded with zeros for kernels::DotProducts.
  static int length(const HogLayout& window);

  Status init(const HogLayout& window, Arena& arena);

  // length() values from 0 to 255, valid until the next call.
  const int16_t* describe(const GreyView& image, const Box& window);

 private:
  HogLayout layout_;
  int window_height_ = 0;
  int length_ = 0;
  HogRows hog_;
  int16_t* features_ = nullptr;
};

}  // namespace tagalong
