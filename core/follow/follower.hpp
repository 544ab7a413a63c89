#pragma once

#include <stdint.h>

#include "core/follow/perceiver.hpp"

namespace tagalong {

struct FollowSettings {
  float distance = 2;          // m to keep
  float max_speed = 1;         // m/s
  float max_climb = 0.5F;      // m/s, up or down
  float max_acceleration = 1;  // m/s^2
  float max_yaw_rate = 1.5F;   // rad/s
  float position_gain = 1;     // m/s for each m of error
  float yaw_gain = 2;          // rad/s for each rad of error
  int confirm_frames = 3;      // agreeing sightings in a row before the drone moves
};

enum class FollowState { kSearching, kTracking, kLost };

// The move that would centre the person at the distance to keep.
struct References {
  float yaw = 0;       // rad, to the left
  float altitude = 0;  // m, up
  float forward = 0;   // m
};

// Velocities in the drone's level frame. All zero is hover.
struct FlightCommand {
  float forward = 0;   // m/s
  float left = 0;      // m/s
  float up = 0;        // m/s
  float yaw_rate = 0;  // rad/s, to the left
};

struct Guidance {
  FollowState state = FollowState::kSearching;
  References references;
  FlightCommand command;
};

// Keeps a distance from a confirmed person. It speeds up within its limits, but hovers at once.
class Follower {
 public:
  Status init(const FollowSettings& settings);

  // One call per frame, with its capture time.
  Guidance update(const Sighting& sighting, int64_t time_us);

 private:
  bool confirm(const Sighting& sighting, float elapsed);

  FollowSettings settings_;
  Guidance last_;
  Sighting last_sighting_;
  int64_t last_time_us_ = 0;
  int run_ = 0;
};

}  // namespace tagalong
