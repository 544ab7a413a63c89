#pragma once

#include "core/base/status.hpp"

namespace tagalong {

enum class FollowMode { kDistance, kFront, kBehind, kBeside, kOrbit, kTurn };

// What the follower asks of the pilot or autopilot when it cannot go on.
enum class Request { kNone, kLand, kHandBack };

// A rectangle of the odometry frame, in m, that the drone stays in. All zero is none.
struct Fence {
  float x_min = 0;
  float x_max = 0;
  float y_min = 0;
  float y_max = 0;

  bool given() const { return x_min != 0 || x_max != 0 || y_min != 0 || y_max != 0; }
};

struct FollowSettings {
  float distance = 2;          // m to keep
  float max_speed = 2;         // m/s
  float max_climb = 0.5F;      // m/s, up or down
  float max_acceleration = 2;  // m/s^2; braking for safety is exempt
  float max_yaw_rate = 2;      // rad/s
  float position_gain = 1.3F;  // m/s for each m of error
  float yaw_gain = 3;          // rad/s for each rad of error
  int confirm_frames = 3;      // agreeing sightings in a row before the drone moves

  FollowMode mode = FollowMode::kDistance;
  float height = 0;          // m above the person's head
  float orbit_speed = 0.5F;  // m/s, anticlockwise from above; negative is clockwise
  float camera_pitch = 0;    // rad that the camera is mounted nose down

  float min_distance = 1;         // m from everyone in view, or `distance` if that is less
  float escape_acceleration = 4;  // m/s^2 when getting out of somebody's way
  float max_blind = 1;            // m from ground that the person or the drone has crossed
  float floor = 0.5F;             // m of odometry height
  float ceiling = 2.2F;           // m of odometry height
  float max_radius = 50;          // m from where it engaged
  Fence fence = {};
  bool require_position = false;  // never fly without one, even if nothing else needs it

  float lost_timeout = 15;  // s without the person before `on_lost`
  Request on_lost = Request::kHandBack;
  float low_battery = 0.15F;  // share of a full charge
  Request on_low_battery = Request::kLand;

  Status check() const;
  // Whether the mode, or a limit that is not at its default, needs odometry.
  bool needs_position() const;
  // Whether the mode leaves the person's path as a matter of course, which needs a fence.
  bool roams() const {
    return mode == FollowMode::kFront || mode == FollowMode::kBeside || mode == FollowMode::kOrbit;
  }
};

// The name and range of each real number above, for whatever reads settings from users.
struct FollowNumber {
  const char* name;
  float FollowSettings::* member;
  float least;
  float most;
  const char* refusal;
};
constexpr int kFollowNumberCount = 18;
extern const FollowNumber kFollowNumbers[kFollowNumberCount];

}  // namespace tagalong
