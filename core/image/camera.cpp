#include "core/image/camera.hpp"

#include "core/base/math.hpp"
#include "core/image/view.hpp"

namespace tagalong {
namespace {

// How the lens moves a point of the ideal image plane: scaled by `radial`, then shifted.
struct Distortion {
  Distortion(const Camera& camera, float x, float y) {
    const float r2 = x * x + y * y;
    radial = 1 + r2 * (camera.k1 + r2 * (camera.k2 + r2 * camera.k3));
    shift_x = 2 * camera.p1 * x * y + camera.p2 * (r2 + 2 * x * x);
    shift_y = 2 * camera.p2 * x * y + camera.p1 * (r2 + 2 * y * y);
  }
  float radial;
  float shift_x;
  float shift_y;
};

}  // namespace

Status Camera::check() const {
  if (!math::within(width, 1, kMaxFrameSide) || !math::within(height, 1, kMaxFrameSide)) {
    return Status::refused("the image must be 1 to 8192 pixels on each side");
  }
  if (!math::within(fx / width, 0.05F, 50.0F) || !math::within(fy / fx, 0.2F, 5.0F)) {
    return Status::refused("the focal lengths must be in pixels, for a view of 2 to 168 degrees");
  }
  if (!math::within(cx / width, 0.0F, 1.0F) || !math::within(cy / height, 0.0F, 1.0F)) {
    return Status::refused("the principal point lies outside the image");
  }
  if (!math::is_finite(k1 + k2 + k3 + p1 + p2)) {
    return Status::refused("a distortion term is not a number");
  }
  return {};
}

Vector3 Camera::ray(Pixel pixel) const {
  const float seen_x = (pixel.x - cx) / fx;
  const float seen_y = (pixel.y - cy) / fy;
  float x = seen_x;
  float y = seen_y;
  for (int iteration = 0; iteration < 10; ++iteration) {
    const Distortion lens(*this, x, y);
    if (lens.radial < 0.3F) break;  // the polynomial folds over outside the calibrated field
    x = (seen_x - lens.shift_x) / lens.radial;
    y = (seen_y - lens.shift_y) / lens.radial;
  }
  return {1, -x, -y};
}

Pixel Camera::project(Vector3 point) const {
  const float x = -point.y / point.x;
  const float y = -point.z / point.x;
  const Distortion lens(*this, x, y);
  return {cx + fx * (x * lens.radial + lens.shift_x), cy + fy * (y * lens.radial + lens.shift_y)};
}

}  // namespace tagalong
