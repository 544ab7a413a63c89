#pragma once

#include "core/base/math.hpp"
#include "core/image/view.hpp"

namespace tagalong {

// In pixels, x to the right and y down. The top-left pixel covers 0..1 on both axes, so the centre
// of an image is at half its size.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  static constexpr Box around(float centre_x, float centre_y, float width, float height) {
    return {centre_x - width / 2, centre_y - height / 2, width, height};
  }
  constexpr float centre_x() const { return x + width / 2; }
  constexpr float centre_y() const { return y + height / 2; }
  constexpr float area() const { return width * height; }
  constexpr Box scaled(float factor) const {
    return around(centre_x(), centre_y(), width * factor, height * factor);
  }
};

constexpr Box bounds_of(const GreyView& image) {
  return {0, 0, static_cast<float>(image.width), static_cast<float>(image.height)};
}

constexpr float shared_area(const Box& a, const Box& b) {
  const float width = math::min(a.x + a.width, b.x + b.width) - math::max(a.x, b.x);
  const float height = math::min(a.y + a.height, b.y + b.height) - math::max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

// Intersection over union.
constexpr float overlap(const Box& a, const Box& b) {
  const float shared = shared_area(a, b);
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace tagalong
