#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <opencv2/core.hpp>
#include <vector>

namespace tagalong::render {

// A repeating picture with its mip maps. Cameras see its grey; its colours serve the outside view.
class Texture {
 public:
  // Both are square, with a side that is a power of two. `colours` may be smaller, or empty. An
  // atlas needs a larger `smallest` side, lest its parts run into each other.
  explicit Texture(const cv::Mat1b& grey, cv::Mat3b colours = {}, int smallest = 1);

  int side() const { return side_; }

  // The share of light that is reflected around `uv`, over an area of so many texels.
  float albedo(cv::Vec2f uv, float texels) const {
    const int halvings = (static_cast<int>(std::bit_cast<uint32_t>(texels) >> 23) - 126) >> 1;
    const int level = std::clamp(halvings, 0, last_level_);
    const int size = side_ >> level, wrap = size - 1;
    const int x = static_cast<int>(uv[0] * static_cast<float>(size << 8)) - 128;
    const int y = static_cast<int>(uv[1] * static_cast<float>(size << 8)) - 128;
    const uint8_t* above = &texels_[starts_[level]] + ((y >> 8) & wrap) * size;
    const uint8_t* below = &texels_[starts_[level]] + (((y >> 8) + 1) & wrap) * size;
    const int left = (x >> 8) & wrap, right = (left + 1) & wrap;
    const int top = (above[left] << 8) + (above[right] - above[left]) * (x & 255);
    const int bottom = (below[left] << 8) + (below[right] - below[left]) * (x & 255);
    const float grey = static_cast<float>((top << 8) + (bottom - top) * (y & 255)) * kPerUnit;
    return grey * grey;  // pictures are stored with a gamma of about 2
  }

  // Blue, green and red as multiples of the grey.
  cv::Vec3f tint(cv::Vec2f uv) const;

 private:
  static constexpr float kPerUnit = 1.0F / (255 << 16);

  int side_;
  int last_level_ = 0;
  std::array<int, 16> starts_{};
  std::vector<uint8_t> texels_;  // each level after the one twice its size
  cv::Mat3b colours_;
};

cv::Mat1b grey_of(const cv::Mat3b& colours);
// Smooth blotches around 0, of about this deviation, `cells` to a picture.
cv::Mat1f blotches(cv::RNG& random, cv::Size size, cv::Size cells, float deviation);
// Multiples of a grey in blue, green and red, which leave its brightness as it is.
cv::Vec3f random_tint(cv::RNG& random, float strength);

}  // namespace tagalong::render
