#include "core/follow/pilot.hpp"

namespace tagalong {
namespace {

using Task = Situation::Task;

constexpr float kLongestRamp = 0.1F;      // s of acceleration that one tick may add
constexpr float kYawAcceleration = 10;    // rad/s^2
constexpr float kLead = 0.7F;             // of the velocity that is missing
constexpr float kDodgeGain = 3;           // m/s for each m
constexpr float kMostSideways = 0.7F;     // of the closing speed, to keep to a path
constexpr float kGoingRoundSpeed = 1.2F;  // m/s

// The speed round the person, anticlockwise, that brings the drone to the mode's side of them.
float speed_round(const Situation& now, const FollowSettings& settings) {
  if (settings.mode == FollowMode::kOrbit) return settings.orbit_speed;
  if (length(now.target_heading) < 0.3F) return 0;
  const float from_front = wrapped(angle_of(-1 * now.target.offset) - angle_of(now.target_heading));
  float goal = 0;
  if (settings.mode == FollowMode::kBehind) goal = math::kPi;
  if (settings.mode == FollowMode::kBeside) goal = from_front < 0 ? -math::kPi / 2 : math::kPi / 2;
  return limited(settings.position_gain * settings.distance * wrapped(goal - from_front),
                 kGoingRoundSpeed);
}

// Whether it is about to be well inside its distance, and `change` would take it away from the
// person.
bool is_overrunning(const Situation& now, const FollowSettings& settings, Vector2 change) {
  const Neighbour& target = now.target;
  const Vector2 toward = unit(target.offset);
  const float closing = target.closing_speed() + dot(now.velocity, toward);
  return dot(change, toward) < 0 && closing > 0 &&
         length(target.offset) - 2 * Situation::kResponse * closing < 0.85F * settings.distance;
}

// The rate of climb that the mode wants, and the most that is safe either way.
struct Climb {
  Climb(const Situation& now, const FollowSettings& settings, Reason& reason)
      : least(-settings.max_climb), most(settings.max_climb) {
    if (now.task == Task::kFollow && settings.mode != FollowMode::kTurn)
      wanted = now.trust * settings.position_gain * (now.target_rise + settings.height);
    if (now.has_position && now.task == Task::kFollow) {
      const float stop = now.height + Situation::kResponse * now.climb;
      least = limited(1.5F * (settings.floor - stop), settings.max_climb);
      most = limited(1.5F * (settings.ceiling - stop), settings.max_climb);
    }
    const float asked = limited(wanted, settings.max_climb);
    wanted = math::clamp(asked, least, most);
    if (reason == Reason::kNone && wanted != asked)
      reason = wanted > asked ? Reason::kFloor : Reason::kCeiling;
  }

  float brake(float climb) const {
    return math::clamp(climb, math::min(least, 0.0F), math::max(most, 0.0F));
  }

  float wanted = 0;
  float least;
  float most;
};

}  // namespace

// Without odometry the drone is taken to do as it is told, which is enough to bound blind flight.
void Pilot::reckon(Situation& now) {
  const float elapsed = math::min(now.elapsed, 1.0F);
  reckoned_velocity_ = reckoned_velocity_ + (elapsed / (elapsed + Situation::kResponse)) *
                                                (velocity_ - reckoned_velocity_);
  reckoned_place_ = reckoned_place_ + elapsed * reckoned_velocity_;
  now.place = reckoned_place_;
  now.velocity = reckoned_velocity_;
  // Without an attitude too, only forward and back mean anything from one frame to the next.
  const auto adjust = [&](Neighbour& person) {
    person.velocity = now.has_attitude ? person.velocity + reckoned_velocity_ : Vector2();
    if (!now.has_attitude) person.offset = {length(person.offset), 0};
  };
  adjust(now.target);
  for (int index = 0; index < now.people_count; ++index) adjust(now.people[index]);
}

// Ground flown blind is not noted, or each excursion would license the next.
void Pilot::note_ground(const Situation& now) {
  if (!has_home_) {
    has_home_ = true;
    home_ = now.place;
    ground_.flown.add(home_);
  }
  if (now.task != Task::kFollow || now.trust < 1) return;
  const Neighbour& target = now.target;
  if (now.has_position) ground_.walked.add(now.place + (1 / target.overestimate) * target.offset);
  const float closing = dot(now.velocity, unit(target.offset));
  if (!dodge_.active() && closing > math::max(0.5F * length(now.velocity), 0.1F))
    ground_.flown.add(now.place);
}

Vector2 Pilot::wanted_velocity(const Situation& now, const FollowSettings& settings) const {
  if (dodge_.active()) return kDodgeGain * (dodge_.refuge() - now.stopping_place());
  if (now.task != Task::kFollow || settings.mode == FollowMode::kTurn) return {};
  const Neighbour& target = now.target;
  const Vector2 toward = unit(target.offset);
  const Vector2 side = left_of(toward);
  const Vector2 pace = now.has_position ? target.velocity : Vector2();
  // The rougher the range, the more room it leaves to stop in.
  const float headway = (target.overestimate - 1) * math::max(dot(pace, toward), 0.0F);
  const float error = length(target.offset) - settings.distance - headway;
  const float closing =
      limited(dot(pace, toward) + settings.position_gain * error, settings.max_speed);

  float sideways = 0;
  if (settings.mode != FollowMode::kDistance) {
    sideways = dot(pace, side) - speed_round(now, settings);
  } else if (now.has_position) {
    // Any way that changes the range will do, so it takes the one that has been crossed.
    const Vector2 way = closing > 0 ? way_along(ground_.walked, now.stopping_place(), toward)
                                    : way_along(ground_.flown, now.stopping_place(), -1 * toward);
    sideways = closing * limited(dot(way, side) / dot(way, toward), kMostSideways);
    // At full speed too: the line of sight to somebody who has just reappeared grazes what hid
    // them.
    return limited(closing * toward + sideways * side, settings.max_speed);
  }
  const float spare = settings.max_speed * settings.max_speed - closing * closing;
  return closing * toward + limited(sideways, math::sqrt(math::max(spare, 0.0F))) * side;
}

float Pilot::turn_rate(const Situation& now, const FollowSettings& settings) const {
  constexpr float kLookingRate = 1.2F;  // rad/s, slow enough to see by
  if (now.task == Task::kWait && !dodge_.active()) return 0;
  const Vector2 offset = now.target.offset;
  float rate = settings.yaw_gain * wrapped(angle_of(offset) - now.yaw);
  if (now.task != Task::kFollow) {
    if (!dodge_.active()) rate = limited(rate, kLookingRate);
  } else if (now.has_attitude) {
    rate += dot(left_of(offset), now.target.velocity - now.velocity) /
            math::max(dot(offset, offset), 0.25F);
  }
  const float growth = kYawAcceleration * math::min(now.elapsed, kLongestRamp);
  return limited(
      math::clamp(rate, math::min(yaw_rate_, 0.0F) - growth, math::max(yaw_rate_, 0.0F) + growth),
      settings.max_yaw_rate);
}

FlightCommand Pilot::steer(Situation& now, const FollowSettings& settings, Reason& reason) {
  yaw_rate_ = now.task == Task::kHover ? 0 : turn_rate(now, settings);
  if (!now.has_position) reckon(now);
  if (now.task != Task::kHover) note_ground(now);
  const Airspace airspace{settings, ground_, home_};
  if (now.task == Task::kHover) {
    dodge_ = {};
  } else if (now.has_attitude) {
    dodge_.update(now, airspace);
  }
  if (now.task != Task::kFollow && !dodge_.active()) {
    velocity_ = {};
    climb_ = 0;
    return {0, 0, 0, yaw_rate_};
  }

  if (dodge_.active()) reason = Reason::kDodging;
  const SpeedLimits limits(now, airspace, dodge_.active());
  Vector2 wanted =
      limits.steer(limited(wanted_velocity(now, settings), settings.max_speed), reason);
  // Asking for more than is missing shortens the autopilot's lag.
  if (now.has_position) wanted = wanted + kLead * (wanted - now.velocity);
  wanted = limited(wanted, settings.max_speed);
  const Climb climb(now, settings, reason);

  float acceleration = settings.max_acceleration;
  if (now.has_attitude && (dodge_.active() || limits.demands_escape(velocity_) ||
                           is_overrunning(now, settings, wanted - velocity_))) {
    acceleration = math::max(acceleration, settings.escape_acceleration);
    if (!dodge_.active()) reason = Reason::kTooClose;
  }
  const float change = length({length(wanted - velocity_), climb.wanted - climb_});
  const float allowed = acceleration * math::min(now.elapsed, kLongestRamp);
  const float share = change > allowed ? allowed / change : 1;
  velocity_ = limits.brake(velocity_ + share * (wanted - velocity_), reason);
  climb_ = climb.brake(climb_ + share * (climb.wanted - climb_));

  // Rounding must not take either part over the limit.
  const Vector2 body = turned(velocity_, -now.yaw);
  return {limited(body.x, settings.max_speed), limited(body.y, settings.max_speed), climb_,
          yaw_rate_};
}

}  // namespace tagalong
