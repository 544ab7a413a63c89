#pragma once

#include <vector>

#include "core/stereo/ranger.hpp"

namespace tagalong {

// Finds a rig's offset from frames in which something stands at a known distance.
class StereoCalibration {
 public:
  // `expected` is the disparity that a rectified rig would show for the middle of `box`.
  void add(const Frame& frame, const Box& box, float expected);

  size_t frames() const { return across_.size(); }
  // The medians over the frames added; there must be one.
  StereoRig rig(float baseline);

 private:
  std::vector<float> across_;
  std::vector<float> down_;
};

}  // namespace tagalong
