#pragma once

#include "host/link/autopilot.hpp"

namespace tagalong::link {

struct Waypoint {
  Vector3 position;
  float yaw = 0;
};

// Flies a velocity as a series of nearby waypoints, for autopilots on which a velocity would
// outlive the link. Wherever the series breaks off, the drone comes to a hover at the last one,
// which is clear of the person and inside the floor, the ceiling and the fence.
class Steps {
 public:
  static constexpr float kLongest = 2;  // m

  // Seconds by which the autopilot trails a moving waypoint.
  struct Lag {
    float level;
    float vertical;
    float yaw;
  };

  Steps(const Lag& lag, const FollowSettings& settings) : lag_(lag), settings_(settings) {}

  Waypoint next(const Order& order, const DroneState& drone, double time);

 private:
  Vector3 bounded(Vector3 goal, const Order& order, Vector3 here) const;

  Lag lag_;
  FollowSettings settings_;
  Waypoint due_;  // where the commands so far should have brought the drone
  double time_ = kNever;
};

}  // namespace tagalong::link
