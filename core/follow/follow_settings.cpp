#include "core/follow/follow_settings.hpp"

#include "core/base/math.hpp"

namespace tagalong {

#define TAGALONG_NUMBER(name, least, most, unit)            \
  {#name, &FollowSettings::name, float(least), float(most), \
   #name " is outside its limits of " #least " to " #most unit}

const FollowNumber kFollowNumbers[kFollowNumberCount] = {
    TAGALONG_NUMBER(distance, 0.8, 30, " m"),
    TAGALONG_NUMBER(max_speed, 0, 10, " m/s"),
    TAGALONG_NUMBER(max_climb, 0, 10, " m/s"),
    TAGALONG_NUMBER(max_acceleration, 0.1, 10, " m/s^2"),
    TAGALONG_NUMBER(max_yaw_rate, 0, 10, " rad/s"),
    TAGALONG_NUMBER(position_gain, 0.1, 3, " per s"),
    TAGALONG_NUMBER(yaw_gain, 0.1, 6, " per s"),
    TAGALONG_NUMBER(height, -1.5, 10, " m"),
    TAGALONG_NUMBER(orbit_speed, -3, 3, " m/s"),
    TAGALONG_NUMBER(camera_pitch, -0.8, 0.8, " rad"),
    TAGALONG_NUMBER(min_distance, 0.8, 10, " m"),
    TAGALONG_NUMBER(escape_acceleration, 1, 10, " m/s^2"),
    TAGALONG_NUMBER(max_blind, 0.5, 20, " m"),
    TAGALONG_NUMBER(floor, 0.2, 50, " m"),
    TAGALONG_NUMBER(ceiling, 0.5, 120, " m"),
    TAGALONG_NUMBER(max_radius, 2, 10000, " m"),
    TAGALONG_NUMBER(lost_timeout, 1, 600, " s"),
    TAGALONG_NUMBER(low_battery, 0, 0.9, "")};

Status FollowSettings::check() const {
  for (const FollowNumber& number : kFollowNumbers) {
    if (!math::within(this->*number.member, number.least, number.most))
      return Status::refused(number.refusal);
  }
  if (!math::within(confirm_frames, 1, 100))
    return Status::refused("confirm_frames is outside its limits of 1 to 100");
  if (!math::within(mode, FollowMode::kDistance, FollowMode::kTurn))
    return Status::refused("mode is unknown");
  if (!math::within(on_lost, Request::kLand, Request::kHandBack) ||
      !math::within(on_low_battery, Request::kLand, Request::kHandBack))
    return Status::refused("on_lost and on_low_battery must each land or hand back");
  if (ceiling < floor + 0.29F) return Status::refused("ceiling must be 0.3 m or more above floor");
  if (fence.given() && !(math::within(fence.x_max - fence.x_min, 2.0F, 2e4F) &&
                         math::within(fence.y_max - fence.y_min, 2.0F, 2e4F)))
    return Status::refused("fence must be 2 m to 20 km each way, from least to most");
  if (roams() && !fence.given()) {
    return Status::refused(
        "mode flies over ground that nobody has crossed, so it needs a fence round a clear area");
  }
  return {};
}

bool FollowSettings::needs_position() const {
  const FollowSettings defaults;
  return require_position || roams() || mode == FollowMode::kBehind || fence.given() ||
         floor != defaults.floor || ceiling != defaults.ceiling ||
         max_radius != defaults.max_radius;
}

}  // namespace tagalong
