#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include "core/image/box.hpp"
#include "core/image/resample.hpp"

namespace tagalong::test {

// A patterned target on a textured wall, drawn at any position and size to a fraction of a pixel.
class TrackerScene {
 public:
  explicit TrackerScene(int width = 128, int height = 96, unsigned seed = 1)
      : width_(width), height_(height), wall_(width * height), random_(seed) {
    const int across = width / 7 + 2;
    const int down = height / 7 + 2;
    const std::vector<uint8_t> blotches = speckle(across * down, 90, 170);
    resample({blotches.data(), across, down, across},
             {0, 0, static_cast<float>(across), static_cast<float>(down)}, width, height,
             wall_.data());
    pattern_ = speckle(kColumns * kRows, 0, 255);
  }

  // The view lasts until the next picture. Its buffer has no byte to spare, so that the sanitizers
  // see any read past it.
  GreyView draw(const std::optional<Box>& target, int noise = 0) {
    pixels_ = wall_;
    if (target) paint(*target);
    for (size_t i = 0; noise > 0 && i < pixels_.size(); ++i) {
      const int change = static_cast<int>(random_() % (2 * noise + 1)) - noise;
      pixels_[i] = std::clamp(pixels_[i] + change, 0, 255);
    }
    return view();
  }

  GreyView flat(uint8_t level) {
    pixels_.assign(wall_.size(), level);
    return view();
  }

 private:
  static constexpr int kColumns = 5;
  static constexpr int kRows = 8;

  GreyView view() const { return {pixels_.data(), width_, height_, width_}; }

  std::vector<uint8_t> speckle(int count, int low, int high) {
    std::vector<uint8_t> values(count);
    for (uint8_t& value : values) value = low + random_() % (high - low + 1);
    return values;
  }

  void paint(const Box& box) {
    const int left = math::floor_to_int(box.x);
    const int top = math::floor_to_int(box.y);
    const int width = static_cast<int>(box.width) + 2;
    const int height = static_cast<int>(box.height) + 2;
    const float across = kColumns / box.width;
    const float down = kRows / box.height;
    std::vector<uint8_t> look(width * height);
    resample({pattern_.data(), kColumns, kRows, kColumns},
             {(left - box.x) * across, (top - box.y) * down, width * across, height * down}, width,
             height, look.data());
    for (int y = std::max(top, 0); y < std::min(top + height, height_); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + width, width_); ++x) {
        const float cover = shared_area(box, {static_cast<float>(x), static_cast<float>(y), 1, 1});
        uint8_t& pixel = pixels_[y * width_ + x];
        pixel = math::round_to_int(pixel + cover * (look[(y - top) * width + x - left] - pixel));
      }
    }
  }

  int width_;
  int height_;
  std::vector<uint8_t> wall_;
  std::vector<uint8_t> pattern_;
  std::vector<uint8_t> pixels_;
  std::minstd_rand random_;
};

}  // namespace tagalong::test
