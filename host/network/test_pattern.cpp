#include "host/network/test_pattern.hpp"

namespace tagalong::network {

cv::Mat test_pattern(int width, int height, uint64_t seed) {
  cv::RNG random(seed);
  cv::Mat1b image(height, width, uint8_t{128});
  for (int i = 0; i < 100; ++i) {
    const int divisor = 2 + i / 10;
    const cv::Rect patch{random.uniform(-width / 8, width), random.uniform(-height / 8, height),
                         width / divisor + 1, height / divisor + 1};
    image(patch & cv::Rect(0, 0, width, height)).setTo(random.uniform(0, 256));
  }
  for (uint8_t& pixel : image) pixel = cv::saturate_cast<uint8_t>(pixel + random.uniform(-4, 5));
  return image;
}

}  // namespace tagalong::network
