#pragma once

#include "core/base/status.hpp"
#include "core/image/box.hpp"
#include "core/image/view.hpp"

namespace tagalong {

struct Track {
  bool found = false;
  Box box;               // meaningful only when found
  float confidence = 0;  // 0..1, of the best candidate whether or not it was accepted
};

// What every box tracker offers. Each also has `Status init(const Settings&, Arena&)`.
class Tracker {
 public:
  // Locks onto `box`, forgetting any earlier target even if it refuses the new one.
  virtual Status start(const GreyView& image, const Box& box) = 0;
  virtual Track update(const GreyView& image) = 0;

 protected:
  ~Tracker() = default;
};

// The check that every start() begins with.
inline Status check_start(const GreyView& image, const Box& box) {
  if (!image.valid()) return Status::refused("the frame is empty or over 8192 pixels on a side");
  constexpr float kLongest = kMaxFrameSide;
  if (!math::within(box.width, 2.0F, kLongest) || !math::within(box.height, 2.0F, kLongest)) {
    return Status::refused("the box must be 2 to 8192 pixels on each side");
  }
  if (!math::is_finite(box.x + box.y) || shared_area(box, bounds_of(image)) <= 0) {
    return Status::refused("the box lies outside the frame");
  }
  return {};
}

}  // namespace tagalong
