#pragma once

#include <optional>

#include "host/render/layer.hpp"

namespace tagalong::render {

// What a view may show.
struct Scene {
  std::vector<const Layer*> layers;
  std::vector<cv::Vec2f> shadows;  // where people stand
};

// The direction of each pixel of a lens, worked out once.
class RayGrid {
 public:
  explicit RayGrid(const Camera& lens);

  const Camera& lens() const { return lens_; }
  // Scaled to x = 1. It has one more row and column than the picture.
  const cv::Mat3f& directions() const { return directions_; }
  // Whether a ball, given in the camera's axes, may be in the picture.
  bool may_show(const Vec3& centre, float radius) const;

 private:
  Camera lens_;
  cv::Mat3f directions_;
  float widest_ = 0;  // the tangent of the angle to the furthest side
};

struct Shot {
  Vec3 position;
  Rotation rotation;
  bool smooth_edges = true;
  bool colour = false;
  // Cuts away what lies between the camera and the box that reaches this far from the origin.
  std::optional<Vec3> cut_away = {};
};

struct Picture {
  static constexpr uint8_t kNothing = 255;

  cv::Mat1f radiance;
  cv::Mat1b layer;  // the id at each pixel's centre
  cv::Mat3f tint;   // if the shot is in colour
};

Picture trace(const Scene& scene, const RayGrid& rays, const Shot& shot);

}  // namespace tagalong::render
