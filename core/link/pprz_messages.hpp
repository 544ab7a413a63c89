#pragma once

#include <stdint.h>

#include "core/link/pprzlink.hpp"

// The pprzlink messages that Tagalong uses, in Paparazzi's own units and axes: north, east and
// down, or forward, right and down, with yaw to the right and pitch nose up.
namespace tagalong::pprz {

// Guided mode keeps the last of these for ever. `aircraft` must be the autopilot's AC_ID.
struct GuidedSetpoint {
  static constexpr MessageClass kClass = MessageClass::kDatalink;
  static constexpr uint8_t kId = 40;  // GUIDED_SETPOINT_NED
  enum Flags : uint8_t {
    kXyOffset = 1 << 0,
    kXyInBody = 1 << 1,
    kZOffset = 1 << 2,
    kYawOffset = 1 << 3,
    kXyVelocity = 1 << 5,
    kZVelocity = 1 << 6,
    kYawRate = 1 << 7,
    kBodyVelocity = kXyInBody | kXyVelocity | kZVelocity | kYawRate,
    kBodyStep = kXyOffset | kXyInBody | kZOffset | kYawOffset,  // a move that ends by itself
  };

  uint8_t aircraft = 0;
  uint8_t flags = 0;
  float x = 0, y = 0, z = 0;  // m or m/s
  float yaw = 0;              // rad or rad/s

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.aircraft, self.flags, self.x, self.y, self.z, self.yaw);
  }
};

struct FlightParameters {
  static constexpr MessageClass kClass = MessageClass::kTelemetry;
  static constexpr uint8_t kId = 147;                      // ROTORCRAFT_FP
  static constexpr float kPositionUnit = 1.0F / (1 << 8);  // m
  static constexpr float kSpeedUnit = 1.0F / (1 << 19);    // m/s
  static constexpr float kAngleUnit = 1.0F / (1 << 12);    // rad

  int32_t east = 0, north = 0, up = 0;
  int32_t east_speed = 0, north_speed = 0, up_speed = 0;
  int32_t roll = 0, pitch = 0, yaw = 0;
  int32_t goal_east = 0, goal_north = 0, goal_up = 0, goal_yaw = 0;
  int32_t thrust = 0;
  uint16_t flight_time = 0;  // s

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.east, self.north, self.up, self.east_speed, self.north_speed, self.up_speed,
          self.roll, self.pitch, self.yaw, self.goal_east, self.goal_north, self.goal_up,
          self.goal_yaw, self.thrust, self.flight_time);
  }
};

struct RotorcraftStatus {
  static constexpr MessageClass kClass = MessageClass::kTelemetry;
  static constexpr uint8_t kId = 231;  // ROTORCRAFT_STATUS
  enum Mode : uint8_t { kKill = 0, kFailsafe = 1, kAttitudeDirect = 4, kNav = 13, kGuided = 19 };

  uint32_t imu_errors = 0;
  uint8_t motor_errors = 0;
  uint8_t radio_status = 0;  // 0 good, 1 lost, 2 long lost
  uint8_t radio_rate = 0;    // Hz
  uint8_t gps_status = 0;
  uint8_t mode = kKill;
  uint8_t in_flight = 0;
  uint8_t motors_on = 0;
  uint8_t arming_status = 0;
  uint8_t horizontal_mode = 0;
  uint8_t vertical_mode = 0;
  uint16_t uptime = 0;      // s
  float battery_volts = 0;  // newer versions add the board's voltage after it

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.imu_errors, self.motor_errors, self.radio_status, self.radio_rate, self.gps_status,
          self.mode, self.in_flight, self.motors_on, self.arming_status, self.horizontal_mode,
          self.vertical_mode, self.uptime, self.battery_volts);
  }
};

// From the autopilot to the camera.
struct StereocamState {
  static constexpr MessageClass kClass = MessageClass::kIntermcu;
  static constexpr uint8_t kId = 82;  // STEREOCAM_STATE

  float roll = 0, pitch = 0, yaw = 0;  // rad
  float height = 0;                    // m; the stock driver sends 0

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.roll, self.pitch, self.yaw, self.height);
  }
};

// From the camera to the autopilot. Paparazzi declares no units; these suit its follow_me module.
struct StereocamFollowMe {
  static constexpr MessageClass kClass = MessageClass::kIntermcu;
  static constexpr uint8_t kId = 83;  // STEREOCAM_FOLLOW_ME
  // The stock driver looks for the id where version 1 had it, which is now the receiver's byte.
  static constexpr uint8_t kReceiver = kId;

  uint8_t column = 0;    // of a 128-wide image; it turns outside 55..75
  uint8_t row = 0;       // it descends over 50, and climbs under 20
  uint8_t distance = 0;  // it backs away under 60, harder under 35, and otherwise advances

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.column, self.row, self.distance);
  }
};

}  // namespace tagalong::pprz
