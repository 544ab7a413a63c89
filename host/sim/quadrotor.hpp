#pragma once

#include <opencv2/core.hpp>

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "host/sim/scenario.hpp"

namespace tagalong {

// Typical of the class, and not identified from flights.
struct Airframe {
  float radius;         // m, to the tips of the propellers
  float max_tilt;       // rad
  float tilt_lag;       // s
  float velocity_gain;  // m/s^2 for each m/s of error
  float integral_gain;  // m/s^2 for each m of its integral
  float drag;           // m/s^2 for each m/s of airspeed
  float climb_lag;      // s
  float yaw_lag;        // s
  float flight_time;    // s on a full battery

  static Airframe named(const std::string& name);
};

// A quadrotor under its autopilot's velocity control. It accelerates by tilting, and steers by its
// odometry, which drifts.
class Quadrotor {
 public:
  Quadrotor(const DronePlan& plan, cv::RNG random);

  // Steps of up to 10 ms.
  void advance(const FlightCommand& command, float elapsed);
  // With its motors off it falls, and lies on the floor.
  void set_motors(bool on) { motors_ = on; }

  const Airframe& airframe() const { return airframe_; }
  Viewpoint pose() const { return {position_, attitude_}; }
  Vector3 velocity() const { return velocity_; }
  // All but the time. Its frame is the room's at the start.
  const DroneState& odometry() const { return odometry_; }

 private:
  float wander(float value, float spread, float time_constant, float elapsed);
  Vector2 wander(Vector2 value, float spread, float time_constant, float elapsed);
  void estimate(float elapsed);

  Airframe airframe_;
  DronePlan plan_;
  cv::RNG random_;
  bool motors_ = true;
  Vector3 position_;
  Vector3 velocity_;
  Attitude attitude_;
  float yaw_rate_ = 0;
  Vector2 integral_;
  Vector2 wind_;
  float updraught_ = 0;

  DroneState odometry_;
  float scale_error_;
  float yaw_drift_;  // rad/s
  float yaw_error_ = 0;
  Vector2 velocity_error_;
  Vector2 tilt_error_;
  float height_error_ = 0;
};

}  // namespace tagalong
