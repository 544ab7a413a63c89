#pragma once

#include "host/render/body.hpp"

namespace tagalong::render {

// In radians from hanging straight down.
struct Limb {
  float swing = 0;   // forward
  float spread = 0;  // outward
  float twist = 0;   // inward
  float bend = 0;    // at the elbow or knee
};

struct Posture {
  Attitude hips;   // from upright
  Attitude chest;  // from the hips
  Attitude head;   // from the chest
  std::array<Limb, 2> arms;
  std::array<Limb, 2> legs;
  std::array<float, 2> toes_down{};  // from level
  float lift = 0;                    // metres between the lower foot and the floor
};

// How one person walks and stands.
struct Manner {
  explicit Manner(cv::RNG& random);

  float arm_swing;
  float elbow;
  float stoop;
  float stance;
  float phase;
};

// Standing, walking or jogging, by the speed in m/s. `strides` counts pairs of steps.
Posture gait(const Manner& manner, float speed, float strides, float time);
// Metres that a pair of steps covers, for someone 1.71 m tall.
float stride_length(float speed);

// Anything that people do before a camera: gestures, leaning, looking about.
Posture random_posture(cv::RNG& random, bool sitting);

// Where a posture takes each joint of a body that stands at `place` and faces `heading`.
class Skeleton {
 public:
  Skeleton(const Body& body, const Posture& posture, cv::Vec2f place, float heading);

  Vec3 carry(Joint joint, const Vec3& at_rest) const {
    return moves_[joint] * cv::Vec4f(at_rest[0], at_rest[1], at_rest[2], 1);
  }
  float heading_of(Joint joint) const;
  // Writes the positions and normals.
  void skin(const Body& body, Mesh& posed) const;

 private:
  std::array<cv::Matx34f, kJoints> moves_;
};

}  // namespace tagalong::render
