#pragma once

#include "core/follow/people.hpp"

namespace tagalong {

// A person as they are thought to be now.
struct Neighbour {
  Vector2 offset;          // m from the drone
  Vector2 velocity;        // m/s
  float overestimate = 1;  // they may be this many times nearer
  bool followed = false;

  float least_distance() const { return length(offset) / overestimate; }
  float closing_speed() const { return -dot(velocity, unit(offset)); }
};

// All that one tick steers by, in the odometry frame.
struct Situation {
  enum class Task {
    kHover,
    kWait,  // it moves only to get out of somebody's way
    kLook,  // and turns toward the target
    kFollow
  };

  Task task = Task::kHover;
  float elapsed = 0;  // s since the last tick
  bool has_attitude = false;
  bool has_position = false;  // without one, people's velocities are relative to the drone
  float yaw = 0;
  Vector2 place;
  Vector2 velocity;
  float height = 0;
  float climb = 0;  // m/s

  Neighbour target;
  float target_rise = 0;   // m above the drone
  Vector2 target_heading;  // 0 if unknown
  float trust = 1;         // 0..1: the share of its speed at which it may close in

  Neighbour people[People::kCapacity];  // the target too, unless long unseen
  int people_count = 0;
  const Neighbour* begin() const { return people; }
  const Neighbour* end() const { return people + people_count; }

  // Where the drone would come to rest if told to now.
  static constexpr float kResponse = 0.35F;  // s
  Vector2 stopping_place() const { return place + kResponse * velocity; }
};

}  // namespace tagalong
