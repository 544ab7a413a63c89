#include <map>
#include <utility>

#include "host/link/mavlink_stream.hpp"
#include "host/link/platforms.hpp"

namespace tagalong::link {
namespace {

constexpr uint32_t kPx4Position = 3;
constexpr uint32_t kArduPilotLoiter = 5;
constexpr double kPx4StreamBeforeOffboard = 1;  // s

// An armed quadrotor in the air. PX4 flies its last velocity for 1 s and then falls back to
// position mode. ArduPilot does so for 3 s, stays in guided mode, and sends only the telemetry
// asked for.
class MavlinkStandIn : public StandIn {
 public:
  MavlinkStandIn(const Url& url, Send send)
      : px4_(url.autopilot == "px4"),
        system_(static_cast<uint8_t>(url.id)),
        send_(std::move(send)) {
    streams_.emplace(MAVLINK_MSG_ID_HEARTBEAT, 1);
    if (!px4_) return;
    streams_.emplace(MAVLINK_MSG_ID_ATTITUDE, 0.02);
    streams_.emplace(MAVLINK_MSG_ID_LOCAL_POSITION_NED, 0.04);
    streams_.emplace(MAVLINK_MSG_ID_EXTENDED_SYS_STATE, 0.2);
    streams_.emplace(MAVLINK_MSG_ID_SYS_STATUS, 0.2);
  }

  bool receive(Bytes bytes, double time) override {
    bool understood = false;
    stream_.feed(bytes, [&](const mavlink_message_t& message) {
      understood = true;
      if (message.msgid == MAVLINK_MSG_ID_SET_POSITION_TARGET_LOCAL_NED)
        on_target(decoded(mavlink_msg_set_position_target_local_ned_decode, message), time);
      if (message.msgid == MAVLINK_MSG_ID_COMMAND_LONG)
        on_command(decoded(mavlink_msg_command_long_decode, message));
      if (message.msgid == MAVLINK_MSG_ID_PARAM_REQUEST_READ)
        on_parameter(decoded(mavlink_msg_param_request_read_decode, message));
      if (message.msgid == MAVLINK_MSG_ID_TIMESYNC)
        on_ping(decoded(mavlink_msg_timesync_decode, message), time);
    });
    return understood;
  }

  FlightCommand fly(const DroneState& drone, double time) override {
    heading_ = drone.attitude.yaw;
    const bool fresh = time - target_time_ <= time_out();
    if (!fresh) streaming_since_ = time;
    const bool possible = !px4_ || time - streaming_since_ >= kPx4StreamBeforeOffboard;
    const bool handed_over = possible && !pilot_has_control;
    if (std::exchange(handed_over_, handed_over) != handed_over) {
      if (!px4_) target_time_ = kNever;
      report(MAVLINK_MSG_ID_HEARTBEAT, drone, time);
    }
    for (auto& [message, every] : streams_) {
      if (every.due(time)) report(message, drone, time);
    }
    if (!handed_over || time - target_time_ > time_out()) return {};
    was_steered_ = true;
    return command_for(drone, level(velocity_), velocity_.z, yaw_rate_);
  }

  std::string mode() const override {
    if (px4_) return handed_over_ ? "Offboard" : "Position";
    return handed_over_ ? "Guided" : "Loiter";
  }

 private:
  double time_out() const { return px4_ ? 1 : 3; }

  template <class Fields>
  bool is_for_us(const Fields& fields) const {
    return fields.target_system == system_ || fields.target_system == 0;
  }

  template <class Encoder, class Fields>
  void send(Encoder encoder, const Fields& fields) {
    send_(stream_.encode(encoder, fields), Delivery::kQueued);
  }

  void on_target(const mavlink_set_position_target_local_ned_t& target, double time) {
    const bool in_body = target.coordinate_frame == MAV_FRAME_BODY_NED;
    if (!is_for_us(target) || target.type_mask != kVelocityAndYawRate ||
        (!in_body && target.coordinate_frame != MAV_FRAME_LOCAL_NED) ||
        !(std::abs(target.vx) + std::abs(target.vy) + std::abs(target.vz) +
              std::abs(target.yaw_rate) <
          1000)) {
      return;
    }
    // Both turn it by the heading once, as it arrives.
    velocity_ = to_world(flipped(Vector3{target.vx, target.vy, target.vz}),
                         {.yaw = in_body ? heading_ : 0});
    yaw_rate_ = -target.yaw_rate;
    target_time_ = time;
  }

  void on_command(const mavlink_command_long_t& command) {
    if (!is_for_us(command)) return;
    const bool possible = command.command == MAV_CMD_SET_MESSAGE_INTERVAL && command.param2 > 0 &&
                          math::within(command.param1, 0.0F, 255.0F);
    if (possible) {
      streams_.insert_or_assign(static_cast<uint32_t>(command.param1),
                                Every(1e-6 * command.param2));
    }
    mavlink_command_ack_t answer{};
    answer.command = command.command;
    answer.result = possible ? MAV_RESULT_ACCEPTED : MAV_RESULT_UNSUPPORTED;
    send(mavlink_msg_command_ack_encode_status, answer);
  }

  void on_parameter(const mavlink_param_request_read_t& request) {
    if (!is_for_us(request) || parameter_name(request) != time_out_parameter(px4_)) return;
    mavlink_param_value_t answer{};
    parameter_name(request).copy(answer.param_id, sizeof answer.param_id);
    answer.param_value = static_cast<float>(time_out());
    answer.param_type = MAV_PARAM_TYPE_REAL32;
    answer.param_count = 1;
    send(mavlink_msg_param_value_encode_status, answer);
  }

  void on_ping(mavlink_timesync_t ping, double time) {
    if (ping.tc1 != 0) return;
    ping.tc1 = 1000 * microseconds(time);
    send(mavlink_msg_timesync_encode_status, ping);
  }

  mavlink_heartbeat_t heartbeat() const {
    mavlink_heartbeat_t beat{};
    const uint32_t px4_mode = handed_over_ ? kPx4Offboard : kPx4Position;
    const uint32_t ardupilot_mode = handed_over_ ? kArduPilotGuided : kArduPilotLoiter;
    beat.custom_mode = px4_ ? px4_mode << 16 : ardupilot_mode;
    beat.type = MAV_TYPE_QUADROTOR;
    beat.autopilot = px4_ ? MAV_AUTOPILOT_PX4 : MAV_AUTOPILOT_ARDUPILOTMEGA;
    beat.base_mode = MAV_MODE_FLAG_SAFETY_ARMED | MAV_MODE_FLAG_CUSTOM_MODE_ENABLED;
    beat.system_status = MAV_STATE_ACTIVE;
    return beat;
  }

  void report(uint32_t message, const DroneState& drone, double time) {
    const auto stamp = static_cast<uint32_t>(microseconds(time) / 1000);
    if (message == MAVLINK_MSG_ID_HEARTBEAT) {
      send(mavlink_msg_heartbeat_encode_status, heartbeat());
    } else if (message == MAVLINK_MSG_ID_ATTITUDE) {
      const auto [roll, pitch, yaw] = flipped(drone.attitude);
      send(mavlink_msg_attitude_encode_status,
           mavlink_attitude_t{stamp, roll, pitch, wrapped(yaw), 0, 0, 0});
    } else if (message == MAVLINK_MSG_ID_LOCAL_POSITION_NED) {
      const Vector3 at = flipped(drone.position);
      const Vector3 speed = flipped(drone.velocity);
      send(mavlink_msg_local_position_ned_encode_status,
           mavlink_local_position_ned_t{stamp, at.x, at.y, at.z, speed.x, speed.y, speed.z});
    } else if (message == MAVLINK_MSG_ID_EXTENDED_SYS_STATE) {
      send(mavlink_msg_extended_sys_state_encode_status,
           mavlink_extended_sys_state_t{MAV_VTOL_STATE_UNDEFINED, MAV_LANDED_STATE_IN_AIR});
    } else if (message == MAVLINK_MSG_ID_SYS_STATUS) {
      mavlink_sys_status_t status{};
      status.battery_remaining = static_cast<int8_t>(drone.battery < 0 ? -1 : 100 * drone.battery);
      send(mavlink_msg_sys_status_encode_status, status);
    }
  }

  bool px4_;
  uint8_t system_;
  Send send_;
  MavlinkStream stream_{system_, MAV_COMP_ID_AUTOPILOT1};
  std::map<uint32_t, Every> streams_;
  bool handed_over_ = false;
  float heading_ = 0;
  Vector3 velocity_;
  float yaw_rate_ = 0;
  double target_time_ = kNever;
  double streaming_since_ = -kNever;
};

}  // namespace

std::unique_ptr<StandIn> make_mavlink_stand_in(const Url& url, Send send) {
  return std::make_unique<MavlinkStandIn>(url, std::move(send));
}

}  // namespace tagalong::link
