#include "core/follow/airspace.hpp"

namespace tagalong {
namespace {

constexpr float kPersonGain = 1.3F;    // m/s of approach for each m to spare
constexpr float kEdgeGain = 2.5F;      // the same, from where the drone would stop
constexpr float kFenceMargin = 0.1F;   // m
constexpr float kRetreatShare = 0.7F;  // of the blind limit; the rest is kept for a dodge
constexpr float kTolerance = 0.02F;    // m/s

}  // namespace

Vector2 Airspace::inside_fence(Vector2 place) const {
  place = home + limited(place - home, settings.max_radius - kFenceMargin);
  const Fence& fence = settings.fence;
  if (!fence.given()) return place;
  return {math::clamp(place.x, fence.x_min + kFenceMargin, fence.x_max - kFenceMargin),
          math::clamp(place.y, fence.y_min + kFenceMargin, fence.y_max - kFenceMargin)};
}

Vector2 Airspace::nearest_allowed(Vector2 place) const {
  if (declared_clear()) return inside_fence(place);
  const Vector2 crossed = ground.nearest(place);
  return inside_fence(crossed + limited(place - crossed, settings.max_blind));
}

// Later limits win a conflict, because a wall is surer to be hit than a person who may yet turn.
SpeedLimits::SpeedLimits(const Situation& now, const Airspace& airspace, bool dodging) {
  add_people(now, clearance(airspace.settings), dodging);
  if (now.task == Situation::Task::kFollow && now.trust < 1)
    add(unit(now.target.offset), now.trust * airspace.settings.max_speed, Reason::kDoubtful);
  // A refuge is within the blind limit already, and the way there must not be barred.
  if (!airspace.declared_clear() && !dodging) add_ground(now, airspace);
  if (now.has_position) add_fence(now, airspace);
}

void SpeedLimits::add_people(const Situation& now, float clearance, bool dodging) {
  constexpr float kForesight = 1.5F;  // s
  for (const Neighbour& person : now) {
    const float speed =
        kPersonGain * (person.least_distance() - clearance) - person.closing_speed();
    add(unit(person.offset), dodging ? math::max(speed, 0.0F) : speed, Reason::kTooClose);
    if (person.followed || dodging) continue;
    // It waits for a stranger to cross rather than cut in front of them.
    const Vector2 stride = person.velocity;
    const Vector2 from_stop = person.offset + now.place - now.stopping_place();
    const float time =
        math::clamp(-dot(from_stop, stride) / (dot(stride, stride) + 0.01F), 0.0F, kForesight);
    const Vector2 crossing = from_stop + time * stride;
    add(unit(crossing), kEdgeGain * math::max(length(crossing) - clearance, 0.0F),
        Reason::kTooClose);
  }
}

void SpeedLimits::add_ground(const Situation& now, const Airspace& airspace) {
  const Vector2 stop = now.stopping_place();
  const Vector2 astray = stop - airspace.ground.nearest(stop);
  // The line of sight is clear, since the person is seen along it.
  const bool in_sight =
      now.task == Situation::Task::kFollow && dot(unit(astray), unit(now.target.offset)) > 0.5F;
  const float spare = kRetreatShare * airspace.settings.max_blind - length(astray);
  if (!in_sight && length(astray) > 0.25F)
    add(unit(astray), math::max(kEdgeGain * spare, 0.0F), Reason::kBlindLimit);
}

void SpeedLimits::add_fence(const Situation& now, const Airspace& airspace) {
  constexpr float kReturnSpeed = 0.3F;  // m/s
  const auto edge = [this](Vector2 way, float spare) {
    // The square root keeps the braking that it asks for within what a drone can do.
    const float room = spare - kFenceMargin;
    const float speed = room > 1 ? 1.5F * math::sqrt(room) : 1.5F * room;
    add(way, math::max(speed, -kReturnSpeed), Reason::kFence);
  };
  const Vector2 stop = now.stopping_place();
  edge(unit(stop - airspace.home), airspace.settings.max_radius - length(stop - airspace.home));
  const Fence& fence = airspace.settings.fence;
  if (!fence.given()) return;
  edge({1, 0}, fence.x_max - stop.x);
  edge({-1, 0}, stop.x - fence.x_min);
  edge({0, 1}, fence.y_max - stop.y);
  edge({0, -1}, stop.y - fence.y_min);
}

Vector2 SpeedLimits::project(Vector2 velocity, float least_speed, Reason& reason) const {
  for (int round = 0; round < 3; ++round) {
    for (int index = 0; index < count_; ++index) {
      const Limit& limit = limits_[index];
      const float excess = dot(velocity, limit.way) - math::max(limit.speed, least_speed);
      if (excess <= 0) continue;
      velocity = velocity - excess * limit.way;
      if (reason == Reason::kNone) reason = limit.reason;
    }
  }
  return velocity;
}

Vector2 SpeedLimits::steer(Vector2 velocity, Reason& reason) const {
  return project(velocity, -1e3F, reason);
}

Vector2 SpeedLimits::brake(Vector2 velocity, Reason& reason) const {
  velocity = project(velocity, 0, reason);
  // In a sharp corner the projections have not settled, and slowing down always helps.
  for (int index = 0; index < count_; ++index) {
    const float speed = dot(velocity, limits_[index].way);
    const float allowed = math::max(limits_[index].speed, 0.0F) + kTolerance;
    if (speed > allowed) velocity = (allowed / speed) * velocity;
  }
  return velocity;
}

bool SpeedLimits::demands_escape(Vector2 velocity) const {
  for (int index = 0; index < count_; ++index) {
    const Limit& limit = limits_[index];
    if (limit.reason == Reason::kTooClose && limit.speed < 0 &&
        dot(velocity, limit.way) > limit.speed)
      return true;
  }
  return false;
}

}  // namespace tagalong
