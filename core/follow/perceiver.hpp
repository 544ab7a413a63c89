#pragma once

#include "core/image/box.hpp"
#include "core/image/camera.hpp"
#include "core/image/view.hpp"

namespace tagalong {

enum class RangeSource { kBoxHeight, kStereo, kNetwork };

constexpr int kMaxOthers = 4;
// A sighting with no more confidence than this may be of the background: it starts no flight.
constexpr float kDoubtfulConfidence = 0.5F;

// What one frame says about the person.
struct Sighting {
  bool found = false;
  float confidence = 0;  // 0..1
  Box box;
  Vector3 position;  // m in the camera's axes, to the head or else the middle of a given box
  RangeSource range_source = RangeSource::kBoxHeight;
  bool has_facing = false;
  float facing = 0;  // rad; 0 faces back along x, positive is turned to the image's right
  int other_count = 0;
  Vector3 others[kMaxOthers];  // the heads of everyone else in view, whether or not `found`

  float bearing() const { return math::atan2(position.y, position.x); }  // rad, to the left
  float range() const { return math::sqrt(position.x * position.x + position.y * position.y); }
};

class Perceiver {
 public:
  virtual Sighting perceive(const Frame& frame) = 0;

 protected:
  ~Perceiver() = default;
};

}  // namespace tagalong
