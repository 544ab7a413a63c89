#pragma once

#include "core/follow/geometry.hpp"

namespace tagalong {

// What the autopilot knows of the drone. The odometry frame is level, with z = 0 on the floor.
struct DroneState {
  int64_t time_us = 0;  // on the clock of the frames and ticks
  Attitude attitude = {};
  bool has_position = false;
  Vector3 position = {};  // m
  bool has_velocity = false;
  Vector3 velocity = {};  // m/s, in the odometry frame
  float battery = -1;     // share of a full charge; negative is unknown
};

// The last 0.5 s or more of the drone's states, so that a late frame finds that of its capture.
class Odometry {
 public:
  enum class Outcome { kAdded, kOld, kWild, kJumped };
  struct Pose {
    Attitude attitude;
    Vector3 position;  // 0 when there is none
  };

  // After kJumped the history starts anew, and whatever was placed with the old one is void.
  Outcome add(const DroneState& state);

  void clear() {
    count_ = 0;
    latest_ = {};
  }
  bool empty() const { return count_ == 0; }
  // Its velocity is worked out from positions if none was given.
  const DroneState& latest() const { return latest_; }
  // False if the time is outside the history, and over 0.45 s after it.
  bool pose_at(int64_t time_us, Pose& pose) const;

 private:
  static constexpr int kCapacity = 24;
  struct Sample {
    int64_t time_us = 0;
    Pose pose;
  };

  bool follows_on(const DroneState& state, float elapsed) const;
  const Sample& back(int steps) const {
    return samples_[(newest_ + kCapacity - steps) % kCapacity];
  }

  Sample samples_[kCapacity];
  int newest_ = 0;
  int count_ = 0;
  DroneState latest_;
};

// Frames and states older than this are not flown on.
constexpr float kLongestSilence = 0.45F;  // s

}  // namespace tagalong
