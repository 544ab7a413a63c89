#pragma once

#include <stdint.h>

#include "core/base/math.hpp"
#include "core/image/camera.hpp"
#include "core/image/view.hpp"

namespace tagalong {

// A place or velocity as seen from above.
struct Vector2 {
  float x = 0;
  float y = 0;
};

constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vector2 operator*(float factor, Vector2 a) { return {factor * a.x, factor * a.y}; }
constexpr float dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
constexpr Vector2 left_of(Vector2 a) { return {-a.y, a.x}; }
constexpr Vector2 level(Vector3 a) { return {a.x, a.y}; }
inline float length(Vector2 a) { return math::sqrt(dot(a, a)); }
inline float angle_of(Vector2 a) { return math::atan2(a.y, a.x); }
inline Vector2 direction(float angle) { return {math::cos(angle), math::sin(angle)}; }
inline Vector2 unit(Vector2 a) {
  const float size = length(a);
  return size > 1e-6F ? (1 / size) * a : Vector2{1, 0};
}
inline Vector2 limited(Vector2 a, float longest) {
  const float size = length(a);
  return size > longest ? (longest / size) * a : a;
}
constexpr float limited(float value, float limit) { return math::clamp(value, -limit, limit); }
inline Vector2 turned(Vector2 a, float angle) {
  const Vector2 axis = direction(angle);
  return a.x * axis + a.y * left_of(axis);
}

// The same angle, within half a turn of 0. It must be within a million turns to begin with.
constexpr float wrapped(float angle) {
  return angle - 2 * math::kPi * math::round_to_int(angle / (2 * math::kPi));
}

// From the axes of a body with this attitude to the axes that the attitude is measured in.
inline Vector3 to_world(Vector3 point, const Attitude& attitude) {
  const Vector2 yz = turned({point.y, point.z}, attitude.roll);
  const Vector2 zx = turned({yz.y, point.x}, attitude.pitch);
  const Vector2 xy = turned({zx.y, yz.x}, attitude.yaw);
  return {xy.x, xy.y, zx.x};
}

inline Vector3 to_body(Vector3 point, const Attitude& attitude) {
  const Vector2 xy = turned(level(point), -attitude.yaw);
  const Vector2 zx = turned({point.z, xy.x}, -attitude.pitch);
  const Vector2 yz = turned({xy.y, zx.x}, -attitude.roll);
  return {zx.y, yz.x, yz.y};
}

// Safe for any two stamps: it saturates at 35 minutes either way.
constexpr float seconds_between(int64_t from_us, int64_t to_us) {
  const auto elapsed =
      static_cast<int64_t>(static_cast<uint64_t>(to_us) - static_cast<uint64_t>(from_us));
  return 1e-6F * static_cast<int32_t>(math::clamp<int64_t>(elapsed, -INT32_MAX, INT32_MAX));
}

}  // namespace tagalong
