#pragma once

#include "core/follow/geometry.hpp"

namespace tagalong {

// A place seen from a camera: sharp across the line of sight, and vague along it.
struct Fix {
  Vector2 place;
  Vector2 ray;             // of unit length, from the camera
  float along_error = 0;   // m, one standard deviation
  float across_error = 0;  // m
};

// A Kalman filter for somebody walking on the level, at nearly constant velocity.
class WalkFilter {
 public:
  void start(const Fix& fix);
  // `agility` is the density of the unknown acceleration, in m^2/s^3.
  void predict(float elapsed, float agility);
  // The fix's squared distance from the prediction in standard deviations, with `slack` m more.
  float surprise(const Fix& fix, float slack) const;
  void correct(const Fix& fix);

  Vector2 place() const { return {state_[0], state_[1]}; }
  Vector2 velocity() const { return {state_[2], state_[3]}; }

 private:
  float variance(Vector2 axis) const;
  void correct_along(Vector2 axis, Vector2 seen, float error);

  float state_[4] = {};
  float covariance_[4][4] = {};
};

}  // namespace tagalong
