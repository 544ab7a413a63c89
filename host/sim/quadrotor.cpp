#include "host/sim/quadrotor.hpp"

#include "host/io/error.hpp"

namespace tagalong {
namespace {

constexpr float kGravity = 9.81F;

float lagging(float value, float goal, float lag, float elapsed) {
  return goal + (value - goal) * std::exp(-elapsed / lag);
}

}  // namespace

Airframe Airframe::named(const std::string& name) {
  if (name == "crazyflie") return {0.07F, 0.35F, 0.1F, 3.5F, 0.8F, 0.35F, 0.25F, 0.08F, 300};
  if (name == "bebop") return {0.2F, 0.35F, 0.15F, 2.2F, 0.5F, 0.3F, 0.4F, 0.12F, 660};
  throw UsageError("unknown drone {:?}", name);
}

Quadrotor::Quadrotor(const DronePlan& plan, cv::RNG random)
    : airframe_(Airframe::named(plan.model)),
      plan_(plan),
      random_(random),
      position_(plan.start),
      attitude_{0, 0, plan.heading},
      scale_error_(static_cast<float>(random_.gaussian(0.02 * plan.drift))),
      yaw_drift_(static_cast<float>(random_.gaussian(0.002 * plan.drift))) {
  const bool placed = plan.odometry == OdometryKind::kFull;
  odometry_ = {0, attitude_, placed, position_, placed, {}, plan.battery};
}

// A random process that forgets over `time_constant` and keeps a standard deviation of `spread`.
float Quadrotor::wander(float value, float spread, float time_constant, float elapsed) {
  const float kept = std::exp(-elapsed / time_constant);
  return kept * value + static_cast<float>(random_.gaussian(spread * std::sqrt(1 - kept * kept)));
}

Vector2 Quadrotor::wander(Vector2 value, float spread, float time_constant, float elapsed) {
  return {wander(value.x, spread, time_constant, elapsed),
          wander(value.y, spread, time_constant, elapsed)};
}

void Quadrotor::advance(const FlightCommand& command, float elapsed) {
  const Airframe& frame = airframe_;
  const bool flying = motors_ && (position_.z > 0 || command.up > 0);
  wind_ = wander(wind_, plan_.gusts, 1.5F, elapsed);
  updraught_ = wander(updraught_, 0.1F * plan_.gusts, 1, elapsed);

  // The autopilot, in the axes of its own estimate.
  const float heading = odometry_.attitude.yaw;
  const Vector2 error =
      turned({command.forward, command.left}, heading) - level(odometry_.velocity);
  const float hardest = kGravity * std::tan(frame.max_tilt);
  const Vector2 push = frame.velocity_gain * error + frame.integral_gain * integral_;
  if (flying && length(push) < hardest) integral_ = integral_ + elapsed * error;
  const Vector2 lean =
      flying ? (1 / kGravity) * turned(limited(push, hardest), -heading) : Vector2();

  const float yaw_step = elapsed * yaw_rate_;
  const Vector2 tilt = turned({attitude_.pitch, -attitude_.roll}, -yaw_step);
  yaw_rate_ = lagging(yaw_rate_, flying ? command.yaw_rate : 0, frame.yaw_lag, elapsed);
  attitude_ = {-lagging(tilt.y, std::atan(lean.y), frame.tilt_lag, elapsed),
               lagging(tilt.x, std::atan(lean.x), frame.tilt_lag, elapsed),
               wrapped(attitude_.yaw + yaw_step)};

  const Vector3 thrust = to_world({0, 0, 1}, attitude_);
  const Vector2 acceleration =
      (kGravity / thrust.z) * level(thrust) + frame.drag * (wind_ - level(velocity_));
  const Vector2 across = level(velocity_) + elapsed * acceleration;
  velocity_ = {across.x, across.y,
               motors_ ? lagging(velocity_.z, command.up + updraught_, frame.climb_lag, elapsed)
                       : velocity_.z - kGravity * elapsed};
  if (!flying && position_.z <= 0) velocity_ = {};
  position_ = {position_.x + elapsed * velocity_.x, position_.y + elapsed * velocity_.y,
               std::max(position_.z + elapsed * velocity_.z, 0.0F)};
  if (flying) odometry_.battery = std::max(odometry_.battery - elapsed / frame.flight_time, 0.0F);
  estimate(elapsed);
}

// As from optical flow and a range finder: speed is a little off, and position adds that up.
void Quadrotor::estimate(float elapsed) {
  const float drift = position_.z > 0 ? plan_.drift : 0;
  velocity_error_ = wander(velocity_error_, 0.015F * drift, 2, elapsed);
  tilt_error_ = wander(tilt_error_, 0.005F * drift, 1, elapsed);
  height_error_ = wander(height_error_, 0.01F * drift, 2, elapsed);
  yaw_error_ += elapsed * yaw_drift_;
  const Vector2 velocity =
      (1 + scale_error_) * turned(level(velocity_), yaw_error_) + velocity_error_;
  const Vector2 place = level(odometry_.position) + elapsed * velocity;
  odometry_.attitude = {attitude_.roll + tilt_error_.x, attitude_.pitch + tilt_error_.y,
                        wrapped(attitude_.yaw + yaw_error_)};
  odometry_.position = {place.x, place.y, position_.z + height_error_};
  odometry_.velocity = {velocity.x, velocity.y, velocity_.z};
}

}  // namespace tagalong
