#include "host/learn/augment/look.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace tagalong {

std::array<uint8_t, 256> Look::tone_curve() const {
  std::array<float, 256> levels;
  for (int i = 0; i < 256; ++i) levels[i] = std::min(i * exposure / 255, 1.0F);
  if (gamma != 1) {
    for (float& level : levels) level = level < 1 ? std::pow(level, 1 / gamma) : 1;
  }
  std::array<uint8_t, 256> curve;
  const float gain = 255 / range;
  for (int i = 0; i < 256; ++i) {
    curve[i] = cv::saturate_cast<uint8_t>((levels[i] - range_low) * gain);
  }
  return curve;
}

}  // namespace tagalong
