#pragma once

#include "core/base/status.hpp"

namespace tagalong {

// Metres, or a direction: x forward, y left, z up.
struct Vector3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

struct Pixel {
  float x = 0;
  float y = 0;
};

// A pinhole with OpenCV's five distortion terms, in the pixel coordinates of Box.
struct Camera {
  int width = 0;
  int height = 0;
  float fx = 0;
  float fy = 0;
  float cx = 0;
  float cy = 0;
  float k1 = 0;
  float k2 = 0;
  float p1 = 0;
  float p2 = 0;
  float k3 = 0;

  Status check() const;
  // The direction that a pixel looks in, scaled to x = 1.
  Vector3 ray(Pixel pixel) const;
  // Where a point with x > 0 appears.
  Pixel project(Vector3 point) const;
};

}  // namespace tagalong
