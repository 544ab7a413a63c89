#pragma once

#include "core/follow/dodge.hpp"

namespace tagalong {

// Turns a situation into a command: what the mode wants, bent by what is safe, then ramped.
class Pilot {
 public:
  // Starts from a hover, knowing no ground.
  void reset() { *this = {}; }
  // For when the odometry frame has moved. The next tick's place becomes home.
  void forget_ground() {
    ground_ = {};
    has_home_ = false;
  }
  // Fills in what `now` lacks without odometry.
  FlightCommand steer(Situation& now, const FollowSettings& settings, Reason& reason);

 private:
  void reckon(Situation& now);
  void note_ground(const Situation& now);
  Vector2 wanted_velocity(const Situation& now, const FollowSettings& settings) const;
  float turn_rate(const Situation& now, const FollowSettings& settings) const;

  Ground ground_;
  Dodge dodge_;
  bool has_home_ = false;
  Vector2 home_;
  Vector2 velocity_;  // the last command, in the odometry frame
  float climb_ = 0;
  float yaw_rate_ = 0;
  Vector2 reckoned_place_;  // from the commands, for a drone without odometry
  Vector2 reckoned_velocity_;
};

}  // namespace tagalong
