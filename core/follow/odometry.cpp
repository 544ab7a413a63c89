#include "core/follow/odometry.hpp"

namespace tagalong {
namespace {

constexpr float kSpacing = 0.024F;     // s between kept samples, at least
constexpr float kFastest = 30;         // m/s
constexpr float kFurthest = 1e5F;      // m
constexpr float kLongestGuess = 0.3F;  // s that motion is carried on past the newest sample

float size_of(Vector3 a) { return math::abs(a.x) + math::abs(a.y) + math::abs(a.z); }

bool plausible(const DroneState& state) {
  const Attitude& attitude = state.attitude;
  return math::abs(attitude.roll) < 1.3F && math::abs(attitude.pitch) < 1.3F &&
         math::abs(attitude.yaw) < 1e4F &&
         (!state.has_position || size_of(state.position) < kFurthest) &&
         (!state.has_velocity || size_of(state.velocity) < kFastest);
}

float mix(float from, float to, float share) { return from + share * (to - from); }

Vector3 mix(Vector3 from, Vector3 to, float share) {
  return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.z, to.z, share)};
}

Vector3 velocity_between(Vector3 from, Vector3 to, float elapsed) {
  return {(to.x - from.x) / elapsed, (to.y - from.y) / elapsed, (to.z - from.z) / elapsed};
}

}  // namespace

bool Odometry::follows_on(const DroneState& state, float elapsed) const {
  if (elapsed <= 0 || state.has_position != latest_.has_position) return false;
  const float turn = wrapped(state.attitude.yaw - latest_.attitude.yaw);
  if (math::abs(turn) > 0.3F + 8 * elapsed) return false;
  if (!state.has_position) return true;
  const float speed = size_of(velocity_between(latest_.position, state.position, elapsed));
  return speed < 0.4F / elapsed + size_of(latest_.velocity) + 3;
}

Odometry::Outcome Odometry::add(const DroneState& state) {
  if (!plausible(state)) return Outcome::kWild;
  const float elapsed = seconds_between(latest_.time_us, state.time_us);
  if (!empty() && math::within(elapsed, -1.0F, 0.0F)) return Outcome::kOld;
  const bool continues = !empty() && follows_on(state, elapsed);

  DroneState next = state;
  if (!state.has_position) next.position = {};
  if (!state.has_velocity) {
    next.velocity = continues ? mix(latest_.velocity,
                                    velocity_between(latest_.position, next.position, elapsed),
                                    elapsed / (elapsed + 0.1F))
                              : Vector3();
  }
  latest_ = next;
  if (!continues) count_ = 0;
  // The newest sample is overwritten until it is far enough from the one before.
  if (count_ < 2 || seconds_between(back(1).time_us, back(0).time_us) >= kSpacing) {
    newest_ = (newest_ + 1) % kCapacity;
    count_ = math::min(count_ + 1, kCapacity);
  }
  samples_[newest_] = {next.time_us, {next.attitude, next.position}};
  return continues ? Outcome::kAdded : Outcome::kJumped;
}

bool Odometry::pose_at(int64_t time_us, Pose& pose) const {
  if (empty() || seconds_between(back(0).time_us, time_us) > kLongestSilence ||
      seconds_between(time_us, back(count_ - 1).time_us) > kSpacing)
    return false;
  pose = back(0).pose;
  if (count_ == 1) return true;
  int older = 1;
  while (older < count_ - 1 && seconds_between(back(older).time_us, time_us) < 0) ++older;
  // Carrying motion on from two close samples would magnify their noise.
  const bool ahead = seconds_between(back(0).time_us, time_us) > 0;
  const Sample& to = back(older - 1);
  const Sample& from = back(ahead && count_ > 2 ? 2 : older);
  const float span = seconds_between(from.time_us, to.time_us);
  const float share = math::clamp(seconds_between(from.time_us, time_us) / span, 0.0F,
                                  1 + kLongestGuess / math::max(span, kSpacing));
  const Attitude& a = from.pose.attitude;
  const Attitude& b = to.pose.attitude;
  const float tilt_share = math::min(share, 1.0F);
  pose = {{mix(a.roll, b.roll, tilt_share), mix(a.pitch, b.pitch, tilt_share),
           wrapped(a.yaw + share * wrapped(b.yaw - a.yaw))},
          mix(from.pose.position, to.pose.position, share)};
  return true;
}

}  // namespace tagalong
