#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <vector>

#include "core/image/camera.hpp"
#include "core/image/view.hpp"

namespace tagalong::render {

using Vec3 = cv::Vec3f;
using Rotation = cv::Matx33f;

constexpr float kPi = std::numbers::pi_v<float>;

inline Vec3 vec(Vector3 v) { return {v.x, v.y, v.z}; }
inline Vector3 vector3(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline float length(const Vec3& v) { return std::sqrt(v.dot(v)); }
inline Vec3 unit(const Vec3& v) { return v * (1 / std::max(length(v), 1e-12F)); }

inline Rotation about_x(float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {1, 0, 0, 0, c, -s, 0, s, c};
}
inline Rotation about_y(float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {c, 0, s, 0, 1, 0, -s, 0, c};
}
inline Rotation about_z(float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {c, -s, 0, s, c, 0, 0, 0, 1};
}
inline Rotation rotation_of(Attitude attitude) {
  return about_z(attitude.yaw) * about_y(attitude.pitch) * about_x(attitude.roll);
}

// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
inline float smooth_step(float from, float to, float x) {
  const float t = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

inline bool chance(cv::RNG& random, float share) { return random.uniform(0.0F, 1.0F) < share; }
inline float normal(cv::RNG& random, float sigma) {
  return static_cast<float>(random.gaussian(sigma));
}

struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<cv::Vec2f> uvs;  // 0..1 across the texture, which repeats
  std::vector<cv::Vec3i> triangles;

  // Joins the last `rows` x `columns` vertices, which were added row by row.
  void join_grid(int rows, int columns) {
    const int first = static_cast<int>(positions.size()) - rows * columns;
    for (int row = 0; row + 1 < rows; ++row) {
      for (int column = 0; column + 1 < columns; ++column) {
        const int at = first + row * columns + column;
        triangles.emplace_back(at, at + 1, at + columns + 1);
        triangles.emplace_back(at, at + columns + 1, at + columns);
      }
    }
  }
};

}  // namespace tagalong::render
