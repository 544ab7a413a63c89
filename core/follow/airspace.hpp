#pragma once

#include "core/follow/ground.hpp"
#include "core/follow/situation.hpp"

namespace tagalong {

// Where the drone may be, people aside: inside the fence, and near ground that has been crossed.
struct Airspace {
  const FollowSettings& settings;
  const Ground& ground;
  Vector2 home;  // where it engaged

  // Whether the user has said, with a fence and a mode that needs one, that all of it is clear.
  bool declared_clear() const {
    return settings.roams() || (settings.mode == FollowMode::kBehind && settings.fence.given());
  }
  float blindness(Vector2 place) const { return declared_clear() ? 0 : ground.distance_to(place); }
  Vector2 inside_fence(Vector2 place) const;
  // A place near `place` that is allowed.
  Vector2 nearest_allowed(Vector2 place) const;
};

inline float clearance(const FollowSettings& settings) {
  return math::min(settings.min_distance, settings.distance);
}

// The velocities that are safe now, as limits on the speed in certain directions.
class SpeedLimits {
 public:
  // While `dodging`, people only bar the way: the dodge has chosen how to get clear of them.
  SpeedLimits(const Situation& now, const Airspace& airspace, bool dodging);

  // Bends `velocity` until it is safe, which may mean speeding away from somebody.
  Vector2 steer(Vector2 velocity, Reason& reason) const;
  // Takes out what is unsafe, and never adds speed.
  Vector2 brake(Vector2 velocity, Reason& reason) const;
  // Whether somebody would gain on the drone at this velocity while it should be backing off.
  bool demands_escape(Vector2 velocity) const;

 private:
  struct Limit {
    Vector2 way;
    float speed = 0;  // negative demands motion the other way
    Reason reason = Reason::kNone;
  };

  void add(Vector2 way, float speed, Reason reason) { limits_[count_++] = {way, speed, reason}; }
  void add_people(const Situation& now, float clearance, bool dodging);
  void add_ground(const Situation& now, const Airspace& airspace);
  void add_fence(const Situation& now, const Airspace& airspace);
  Vector2 project(Vector2 velocity, float least_speed, Reason& reason) const;

  Limit limits_[2 * People::kCapacity + 7];
  int count_ = 0;
};

}  // namespace tagalong
