#include "host/link/paparazzi.hpp"
#include "host/link/platforms.hpp"

namespace tagalong::link {
namespace {

using pprz::GuidedSetpoint;
using pprz::MessageClass;

// A rotorcraft in the air, with the stock telemetry rates. Its last set-point holds for ever.
class PaparazziStandIn : public StandIn {
 public:
  PaparazziStandIn(const Url& url, Send send)
      : aircraft_(static_cast<uint8_t>(url.id)), send_(std::move(send)) {}

  bool receive(Bytes bytes, double /*time*/) override {
    bool understood = false;
    parser_.feed(bytes.data(), bytes.size(), [&](const pprz::Packet& packet) {
      if (packet.header.message_class != MessageClass::kDatalink) return;
      understood = true;
      if (packet.header.id == kPing) {
        send_(pprz_packet({aircraft_, pprz::kGround, MessageClass::kTelemetry, kPong}),
              Delivery::kQueued);
      }
      if (GuidedSetpoint goal; packet.decode(goal) && goal.aircraft == aircraft_) accept(goal);
    });
    return understood;
  }

  FlightCommand fly(const DroneState& drone, double time) override {
    drone_ = drone;
    if (flight_reports_.due(time)) report(pprz::parameters_of(drone));
    if (status_reports_.due(time)) {
      using Status = pprz::RotorcraftStatus;
      report(Status{.mode = pilot_has_control ? Status::kAttitudeDirect : Status::kGuided,
                    .in_flight = 1,
                    .motors_on = 1});
    }
    if (pilot_has_control) flags_.reset();
    if (!flags_) return {};
    const Vector3 here = drone.position;
    return command_for(
        drone,
        has(GuidedSetpoint::kXyVelocity) ? level_ : 1 / kGuidanceLevelLag * (level_ - level(here)),
        has(GuidedSetpoint::kZVelocity) ? up_ : (up_ - here.z) / kGuidanceVerticalLag,
        has(GuidedSetpoint::kYawRate) ? yaw_
                                      : wrapped(yaw_ - drone.attitude.yaw) / kGuidanceYawLag);
  }

  std::string mode() const override { return pilot_has_control ? "ATTITUDE_DIRECT" : "GUIDED"; }

 private:
  bool has(int flags) const { return (*flags_ & flags) != 0; }

  template <class Message>
  void report(const Message& message) {
    send_(pprz_packet(aircraft_, pprz::kGround, message), Delivery::kQueued);
  }

  // Offsets and body axes are resolved once, as the set-point arrives.
  void accept(const GuidedSetpoint& goal) {
    const float size = std::abs(goal.x) + std::abs(goal.y) + std::abs(goal.z) + std::abs(goal.yaw);
    if (pilot_has_control || !(size < 1e4F)) return;
    was_steered_ = true;
    flags_ = goal.flags;
    const float heading = drone_.attitude.yaw;
    level_ = turned({goal.x, -goal.y}, has(GuidedSetpoint::kXyInBody) ? heading : 0);
    up_ = -goal.z;
    yaw_ = -goal.yaw;
    if (has(GuidedSetpoint::kXyOffset | GuidedSetpoint::kXyInBody) &&
        !has(GuidedSetpoint::kXyVelocity)) {
      level_ = level_ + level(drone_.position);
    }
    if (has(GuidedSetpoint::kZOffset) && !has(GuidedSetpoint::kZVelocity)) up_ += drone_.position.z;
    if (has(GuidedSetpoint::kYawOffset) && !has(GuidedSetpoint::kYawRate)) yaw_ += heading;
  }

  uint8_t aircraft_;
  Send send_;
  pprz::Parser parser_;
  Every flight_reports_{0.25};
  Every status_reports_{1.2};
  DroneState drone_;
  // Each is a place or a speed, as the flags say.
  std::optional<uint8_t> flags_;
  Vector2 level_;
  float up_ = 0;
  float yaw_ = 0;
};

// The turns and the three leans of the follow_me module, at a fixed height. The last lean stays.
class StereocamStandIn : public StandIn {
 public:
  explicit StereocamStandIn(Send send) : send_(std::move(send)) {}

  bool receive(Bytes bytes, double /*time*/) override {
    constexpr int kMiddle = 65, kDeadBand = 10;
    constexpr float kTurn =
        0.063F / 2;  // rad; it turns for half of the messages, and rolls for the rest
    constexpr float kSpeedPerDegree = 0.2F;
    bool understood = false;
    parser_.feed(bytes.data(), bytes.size(), [&](const pprz::Packet& packet) {
      pprz::StereocamFollowMe message;
      if (!packet.decode(message) || packet.header.receiver != decltype(message)::kReceiver) return;
      understood = was_steered_ = true;
      const int off = message.column - kMiddle;
      if (std::abs(off) > kDeadBand) heading_ += off > 0 ? -kTurn : kTurn;
      const float back = message.distance < kRetreatHardBelow ? 13 : 5;
      speed_ = kSpeedPerDegree * (message.distance >= kAdvanceFrom ? 2 : -back);
    });
    return understood;
  }

  FlightCommand fly(const DroneState& drone, double time) override {
    const auto [roll, pitch, yaw] = drone.attitude;
    if (reports_.due(time)) {
      send_(pprz_packet(1, pprz::kGround, pprz::StereocamState{roll, -pitch, -yaw, 0}),
            Delivery::kQueued);
    }
    if (pilot_has_control || !was_steered_) {
      heading_ = yaw;
      return {};
    }
    return {speed_, 0, 0, wrapped(heading_ - yaw) / kGuidanceYawLag};
  }

  std::string mode() const override { return pilot_has_control ? "ATTITUDE_DIRECT" : "NAV"; }

 private:
  Send send_;
  pprz::Parser parser_;
  Every reports_{0.1};
  float heading_ = 0;
  float speed_ = 0;
};

}  // namespace

std::unique_ptr<StandIn> make_paparazzi_stand_in(const Url& url, Send send) {
  return std::make_unique<PaparazziStandIn>(url, std::move(send));
}

std::unique_ptr<StandIn> make_stereocam_stand_in(const Url& /*url*/, Send send) {
  return std::make_unique<StereocamStandIn>(std::move(send));
}

}  // namespace tagalong::link
