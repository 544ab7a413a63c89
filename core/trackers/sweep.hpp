#pragma once

#include "core/trackers/tracker.hpp"

// What the trackers that search for a lost target share.
namespace tagalong {

constexpr int kMostFrames = 1 << 20;  // that are counted

constexpr float part_way(float from, float to, float part) {
  return from + (to - from) * math::min(part, 1.0F);
}

constexpr Box centred_in(const GreyView& image, const Box& box, float x, float y) {
  return Box::around(math::clamp<float>(x, 0, image.width), math::clamp<float>(y, 0, image.height),
                     box.width, box.height);
}

// Spreads windows evenly over a square that grows from where the target was lost.
inline Box swept_window(const GreyView& image, const Box& box, int frames_lost, uint32_t index) {
  constexpr float kGrowth = 0.3F;  // box sizes a frame
  const float reach = math::sqrt(box.area()) * (1.5F + kGrowth * frames_lost);
  // The steps are 2^32 over the plastic number and its square, whose multiples leave no gaps.
  const auto place = [&](float centre, int size, uint32_t step) {
    return part_way(math::max(centre - reach, 0.0F), math::min<float>(centre + reach, size),
                    static_cast<float>(index * step) / 4294967296.0F);
  };
  return centred_in(image, box, place(box.centre_x(), image.width, 3242174889U),
                    place(box.centre_y(), image.height, 2447445414U));
}

// Whether a box may take this size: one that start() would take, and that stops growing at twice
// the frame's.
inline bool may_resize(const GreyView& image, const Box& from, const Box& to) {
  const bool too_large = to.height > from.height && to.area() > 4 * bounds_of(image).area();
  return !too_large && check_start(image, to).ok();
}

}  // namespace tagalong
