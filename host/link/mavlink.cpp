#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "host/link/mavlink_stream.hpp"
#include "host/link/platforms.hpp"

namespace tagalong::link {
namespace {

constexpr float kAdvisedTimeOut = 0.5F;  // s
constexpr int64_t kOurPing = 191;        // ns, which tell the answers to us from those to others

// A plane's or a rover's mode numbers mean other things.
bool hovers(uint8_t type) {
  constexpr std::array kTypes{MAV_TYPE_QUADROTOR,   MAV_TYPE_HEXAROTOR, MAV_TYPE_OCTOROTOR,
                              MAV_TYPE_TRICOPTER,   MAV_TYPE_COAXIAL,   MAV_TYPE_HELICOPTER,
                              MAV_TYPE_DODECAROTOR, MAV_TYPE_DECAROTOR};
  return std::ranges::count(kTypes, type) > 0;
}

std::string mode_name(bool px4, uint32_t mode) {
  using Names = std::map<uint32_t, const char*>;
  static const Names px4_names{{1, "Manual"}, {2, "Altitude"}, {3, "Position"},  {4, "Auto"},
                               {5, "Acro"},   {6, "Offboard"}, {7, "Stabilized"}};
  static const Names ardupilot_names{{0, "Stabilize"}, {1, "Acro"},   {2, "AltHold"}, {3, "Auto"},
                                     {4, "Guided"},    {5, "Loiter"}, {6, "RTL"},     {9, "Land"},
                                     {16, "PosHold"},  {17, "Brake"}};
  const Names& names = px4 ? px4_names : ardupilot_names;
  return names.contains(mode) ? names.at(mode) : fmt::format("mode {}", mode);
}

// PX4 in offboard mode, and ArduPilot Copter in guided mode.
class Mavlink : public Autopilot {
 public:
  using Autopilot::Autopilot;

  bool receive(Bytes bytes, double time) override {
    bool ours = false;
    stream_.feed(bytes, [&](const mavlink_message_t& message) {
      if (message.compid != MAV_COMP_ID_AUTOPILOT1) return;
      if (message.sysid == system_) {
        ours = true;
        handle(message, time);
      } else if (message.msgid == MAVLINK_MSG_ID_HEARTBEAT) {
        condition_.stranger = fmt::format("system {0} was heard; add ?id={0}", message.sysid);
      }
    });
    return ours;
  }

  void maintain(double time) override {
    if (heartbeats_.due(time)) {
      mavlink_heartbeat_t beat{};
      beat.type = MAV_TYPE_ONBOARD_CONTROLLER;
      beat.autopilot = MAV_AUTOPILOT_INVALID;
      beat.system_status = MAV_STATE_ACTIVE;
      send(stream_.encode(mavlink_msg_heartbeat_encode_status, beat), Delivery::kQueued,
           "HEARTBEAT");
    }
    if (usable(time) && requests_.due(time)) request_what_is_missing(time);
  }

  std::string obstacle(double time) const override {
    if (time - heard_ > kLongestStatusGap) return "no heartbeat from the autopilot";
    if (!condition_.fault.empty()) return condition_.fault;
    if ((beat_.base_mode & MAV_MODE_FLAG_SAFETY_ARMED) == 0) return "the drone is not armed";
    if (mode() != our_mode()) {
      return fmt::format("the pilot has control; switch to {} to follow",
                         mode_name(px4(), our_mode()));
    }
    // A velocity would lift it off the ground, or break off ArduPilot's take-off.
    if (beat_.system_status == MAV_STATE_STANDBY ||
        (landed_ != MAV_LANDED_STATE_UNDEFINED && landed_ != MAV_LANDED_STATE_IN_AIR)) {
      return "the drone is on the ground, taking off or landing";
    }
    return beat_.system_status == MAV_STATE_ACTIVE ? "" : "the autopilot is in a failsafe";
  }

  void steer(const Order& order, double time) override {
    const FlightCommand& command = order.command;
    const Vector3 velocity = flipped(Vector3{command.forward, command.left, command.up});
    const float yaw_rate = 0 - command.yaw_rate;
    mavlink_set_position_target_local_ned_t target{};
    target.time_boot_ms = static_cast<uint32_t>(microseconds(time) / 1000);
    target.vx = velocity.x;
    target.vy = velocity.y;
    target.vz = velocity.z;
    target.yaw_rate = yaw_rate;
    target.type_mask = kVelocityAndYawRate;
    target.coordinate_frame = MAV_FRAME_BODY_NED;
    send(addressed(mavlink_msg_set_position_target_local_ned_encode_status, target), order.delivery,
         "SET_POSITION_TARGET_LOCAL_NED forward {:.2f} right {:.2f} down {:.2f} m/s, yaw right "
         "{:.2f} rad/s",
         velocity.x, velocity.y, velocity.z, yaw_rate);
  }

  // PX4 lets the pilot choose offboard mode only while set-points are coming.
  void idle(double time) override {
    if (px4() && usable(time)) steer({}, time);
  }

 private:
  struct Stream {
    uint32_t message;
    int rate;  // to ask for, a second
    int received = 0;
  };

  bool px4() const { return beat_.autopilot == MAV_AUTOPILOT_PX4; }
  uint32_t mode() const { return px4() ? beat_.custom_mode >> 16 & 0xFF : beat_.custom_mode; }
  uint32_t our_mode() const { return px4() ? kPx4Offboard : kArduPilotGuided; }
  bool usable(double time) const {
    return time - heard_ <= kLongestStatusGap && condition_.fault.empty();
  }

  template <class Encoder, class Fields>
  Buffer addressed(Encoder encoder, Fields fields) {
    fields.target_system = system_;
    fields.target_component = MAV_COMP_ID_AUTOPILOT1;
    return stream_.encode(encoder, fields);
  }

  void request_what_is_missing(double time) {
    for (Stream& stream : streams_) {
      if (2 * std::exchange(stream.received, 0) >= stream.rate) continue;
      mavlink_command_long_t command{};
      command.command = MAV_CMD_SET_MESSAGE_INTERVAL;
      command.param1 = static_cast<float>(stream.message);
      command.param2 = 1e6F / static_cast<float>(stream.rate);
      send(addressed(mavlink_msg_command_long_encode_status, command), Delivery::kQueued,
           "SET_MESSAGE_INTERVAL message {} at {} Hz", stream.message, stream.rate);
    }
    if (!knows_time_out_) {
      mavlink_param_request_read_t request{};
      request.param_index = -1;
      time_out_parameter(px4()).copy(request.param_id, sizeof request.param_id);
      send(addressed(mavlink_msg_param_request_read_encode_status, request), Delivery::kQueued,
           "PARAM_REQUEST_READ {}", time_out_parameter(px4()));
    }
    if (needs_ping(condition_)) {
      mavlink_timesync_t ping{};
      ping.ts1 = 1000 * microseconds(time) + kOurPing;
      send(stream_.encode(mavlink_msg_timesync_encode_status, ping), Delivery::kQueued, "TIMESYNC");
    }
  }

  void handle(const mavlink_message_t& message, double time) {
    for (Stream& stream : streams_) stream.received += stream.message == message.msgid ? 1 : 0;
    switch (message.msgid) {
      case MAVLINK_MSG_ID_HEARTBEAT:
        return on_heartbeat(decoded(mavlink_msg_heartbeat_decode, message), time);
      case MAVLINK_MSG_ID_ATTITUDE:
        return on_attitude(decoded(mavlink_msg_attitude_decode, message), time);
      case MAVLINK_MSG_ID_LOCAL_POSITION_NED:
        return on_position(decoded(mavlink_msg_local_position_ned_decode, message), time);
      case MAVLINK_MSG_ID_PARAM_VALUE:
        return on_parameter(decoded(mavlink_msg_param_value_decode, message));
      case MAVLINK_MSG_ID_EXTENDED_SYS_STATE:
        landed_ = mavlink_msg_extended_sys_state_get_landed_state(&message);
        return;
      case MAVLINK_MSG_ID_SYS_STATUS:
        battery_ = static_cast<float>(mavlink_msg_sys_status_get_battery_remaining(&message)) / 100;
        return;
      case MAVLINK_MSG_ID_TIMESYNC:
        if (const auto ping = decoded(mavlink_msg_timesync_decode, message);
            ping.tc1 != 0 && ping.ts1 % 1000 == kOurPing) {
          condition_.round_trip = time - seconds_of(ping.ts1 / 1000);
        }
        return;
      default:
        return;
    }
  }

  void on_heartbeat(const mavlink_heartbeat_t& beat, double time) {
    beat_ = beat;
    heard_ = time;
    const bool known = px4() || beat.autopilot == MAV_AUTOPILOT_ARDUPILOTMEGA;
    const char* maker = px4() ? "PX4" : "ArduPilot";
    condition_.name = fmt::format("{}, system {}", known ? maker : "MAVLink", system_);
    condition_.mode = mode_name(px4(), mode());
    condition_.fault = known && hovers(beat.type) ? "" : "it is not a PX4 or ArduPilot rotorcraft";
  }

  void on_position(const mavlink_local_position_ned_t& at, double time) {
    if (!position_clock_.local(1e-3 * at.time_boot_ms, time)) return;
    position_ = at;
  }

  void on_attitude(const mavlink_attitude_t& attitude, double time) {
    const std::optional<double> when = attitude_clock_.local(1e-3 * attitude.time_boot_ms, time);
    if (!when) return;
    DroneState state{.time_us = microseconds(*when),
                     .attitude = flipped(Attitude{attitude.roll, attitude.pitch, attitude.yaw}),
                     .battery = battery_};
    if (position_) {
      const mavlink_local_position_ned_t& at = *position_;
      const float age = 1e-3F * static_cast<int32_t>(attitude.time_boot_ms - at.time_boot_ms);
      // A position that has stopped must not pass for a drone that never had one.
      if (std::abs(age) > kLongestSilence) return;
      state.has_position = state.has_velocity = true;
      state.position = flipped(Vector3{at.x + age * at.vx, at.y + age * at.vy, at.z + age * at.vz});
      state.velocity = flipped(Vector3{at.vx, at.vy, at.vz});
    }
    add_state(state);
  }

  void on_parameter(const mavlink_param_value_t& parameter) {
    if (parameter_name(parameter) != time_out_parameter(px4())) return;
    knows_time_out_ = true;
    const float time_out = parameter.param_value;
    condition_.advice.clear();
    if (time_out <= kAdvisedTimeOut) return;
    condition_.advice = fmt::format(
        "if the link dies it flies on for {:g} s, up to {:g} m; set {} to {}", time_out,
        time_out * wiring_.settings.max_speed, parameter_name(parameter), kAdvisedTimeOut);
  }

  const uint8_t system_ = static_cast<uint8_t>(wiring_.url.id);
  MavlinkStream stream_{system_, MAV_COMP_ID_ONBOARD_COMPUTER};
  Every heartbeats_{1};
  Every requests_{1};
  std::array<Stream, 4> streams_{{{MAVLINK_MSG_ID_ATTITUDE, 40},
                                  {MAVLINK_MSG_ID_LOCAL_POSITION_NED, 20},
                                  {MAVLINK_MSG_ID_EXTENDED_SYS_STATE, 2},
                                  {MAVLINK_MSG_ID_SYS_STATUS, 2}}};
  mavlink_heartbeat_t beat_{};
  double heard_ = kNever;
  uint8_t landed_ = MAV_LANDED_STATE_UNDEFINED;
  float battery_ = -1;
  std::optional<mavlink_local_position_ned_t> position_;
  RemoteClock attitude_clock_;
  RemoteClock position_clock_;
  bool knows_time_out_ = false;
};

}  // namespace

std::unique_ptr<Autopilot> make_mavlink(Autopilot::Wiring wiring) {
  return std::make_unique<Mavlink>(std::move(wiring));
}

}  // namespace tagalong::link
