#pragma once

#include "core/stereo/matcher.hpp"

namespace tagalong {

// Two cameras side by side: the frame's image is the left one, and its partner the right.
struct StereoRig {
  float baseline = 0;  // m; 0 for a rig that is not calibrated, or no rig
  // How many pixels further right and down a point at infinity lies in the left image.
  float offset_x = 0;
  float offset_y = 0;
};

// The disparity of the middle of a box, which for the Pocket Tracker is the head.
class StereoRanger {
 public:
  Status init(Arena& arena);

  // In pixels of the image, or StereoMatcher::kNoMatch.
  float disparity(const Frame& frame, const Box& box, float offset_x, float offset_y);

 private:
  StereoMatcher matcher_;
};

}  // namespace tagalong
