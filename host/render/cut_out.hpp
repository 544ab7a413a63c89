#pragma once

#include <opencv2/core/mat.hpp>

#include "host/render/assets.hpp"

namespace tagalong {

// One whole person alone, anti-aliased and free of camera faults, for pasting over backgrounds.
struct RenderedPerson {
  cv::Mat grey;            // 8-bit, not multiplied by alpha
  cv::Mat alpha;           // 8-bit
  cv::Point2f head;        // midway between the ears; the first pixel's centre is at 0.5, 0.5
  float pixels_per_metre;  // at the head's depth
  float height;            // m, standing
  float facing;         // rad, of the torso: 0 faces the camera, positive is to the image's right
  float head_facing;    // likewise, of the head
  float range;          // m from the camera to the head, along the floor
  float camera_height;  // m
  bool sitting;
};

// A random person, pose, light and view, from a level camera 0.8 to 5 m away and 0.6 to 2.2 m up.
// Someone who stands comes out about `rows` tall. Threads may call it at once.
RenderedPerson render_person(const Assets& assets, uint64_t seed, int rows = 128);

}  // namespace tagalong
