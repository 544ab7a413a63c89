#include "core/follow/follower.hpp"

namespace tagalong {
namespace {

constexpr float kLongestGap = 1;      // s between frames that still belong to one run
constexpr float kLongestRamp = 0.1F;  // s of acceleration that one frame may add
constexpr float kFurthest = 50;       // m

float limited(float value, float limit) { return math::clamp(value, -limit, limit); }

bool plausible(const Sighting& sighting) {
  return sighting.found && sighting.position.x > 0 && sighting.range() < kFurthest &&
         math::abs(sighting.position.z) < kFurthest;
}

// Whether two sightings in a row can be of one person.
bool agree(const Sighting& a, const Sighting& b, float elapsed) {
  constexpr float kTurnRate = 3;  // rad/s across the image, for the drone's and the person's motion
  const float apart = math::abs(a.bearing() - b.bearing()) +
                      math::abs(a.position.z / a.range() - b.position.z / b.range());
  return apart < 0.15F + kTurnRate * elapsed && math::within(a.range() / b.range(), 0.6F, 1 / 0.6F);
}

}  // namespace

Status Follower::init(const FollowSettings& settings) {
  *this = {};
  if (!math::within(settings.distance, 0.8F, 30.0F))
    return Status::refused("the distance must be 0.8 to 30 m");
  const float positives[] = {settings.max_speed,        settings.max_climb,
                             settings.max_acceleration, settings.max_yaw_rate,
                             settings.position_gain,    settings.yaw_gain};
  for (const float value : positives) {
    if (!math::within(value, 0.0F, 10.0F))
      return Status::refused("limits and gains must be 0 to 10");
  }
  if (settings.confirm_frames < 1) return Status::refused("confirmation needs at least 1 frame");
  settings_ = settings;
  return {};
}

bool Follower::confirm(const Sighting& sighting, float elapsed) {
  if (!plausible(sighting)) {
    run_ = 0;
    return false;
  }
  const bool continues =
      run_ > 0 && elapsed > 0 && elapsed <= kLongestGap && agree(sighting, last_sighting_, elapsed);
  run_ = continues ? math::min(run_ + 1, settings_.confirm_frames) : 1;
  last_sighting_ = sighting;
  return run_ == settings_.confirm_frames;
}

Guidance Follower::update(const Sighting& sighting, int64_t time_us) {
  const auto elapsed_us = static_cast<int64_t>(static_cast<uint64_t>(time_us) - last_time_us_);
  const float elapsed =
      1e-6F * static_cast<int32_t>(math::clamp<int64_t>(elapsed_us, 0, INT32_MAX));
  last_time_us_ = time_us;
  if (!confirm(sighting, elapsed)) {
    last_ = {last_.state == FollowState::kSearching ? FollowState::kSearching : FollowState::kLost,
             {},
             {}};
    return last_;
  }

  const References references{sighting.bearing(), sighting.position.z,
                              sighting.range() - settings_.distance};
  const FlightCommand& before = last_.command;
  const float more_forward =
      limited(settings_.position_gain * references.forward, settings_.max_speed) - before.forward;
  const float more_up =
      limited(settings_.position_gain * references.altitude, settings_.max_climb) - before.up;
  const float change = math::sqrt(more_forward * more_forward + more_up * more_up);
  const float allowed = settings_.max_acceleration * math::min(elapsed, kLongestRamp);
  const float share = change > allowed ? allowed / change : 1;
  last_ = {FollowState::kTracking,
           references,
           {before.forward + share * more_forward, 0, before.up + share * more_up,
            limited(settings_.yaw_gain * references.yaw, settings_.max_yaw_rate)}};
  return last_;
}

}  // namespace tagalong
