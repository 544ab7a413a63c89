#pragma once

#include <memory>
#include <string>

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "host/link/bytes.hpp"
#include "host/link/clock.hpp"
#include "host/link/url.hpp"

namespace tagalong::link {

// The drone's end of one platform's protocol, with that platform's time-outs and a pilot who hands
// over as soon as that is possible. It has no thread, socket or clock.
class StandIn {
 public:
  virtual ~StandIn() = default;

  // As in Listener.
  virtual bool receive(Bytes bytes, double time) = 0;
  virtual void opened() {}
  // Sends the telemetry that is due, and returns the velocity that the autopilot flies. Called at
  // least 50 times a second.
  virtual FlightCommand fly(const DroneState& drone, double time) = 0;
  virtual std::string mode() const = 0;
  virtual bool motors_run() const { return true; }

  // Whether a companion's command has ever been flown.
  bool was_steered() const { return was_steered_; }

  bool pilot_has_control = false;  // and holds the drone still

 protected:
  // A level velocity of the odometry frame, as a command to this drone.
  static FlightCommand command_for(const DroneState& drone, Vector2 velocity, float up,
                                   float yaw_rate) {
    const Vector2 own = turned(velocity, -drone.attitude.yaw);
    return {own.x, own.y, up, yaw_rate};
  }

  bool was_steered_ = false;
};

std::unique_ptr<StandIn> make_stand_in(const Url& url, Send send);

}  // namespace tagalong::link
