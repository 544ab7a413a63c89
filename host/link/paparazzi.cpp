#include "host/link/paparazzi.hpp"

#include <utility>

#include "host/link/platforms.hpp"
#include "host/link/steps.hpp"

namespace tagalong::link {
namespace {

using pprz::MessageClass;
using Status = pprz::RotorcraftStatus;

// A rotorcraft in guided mode, which would keep a velocity for ever and so is given waypoints. They
// are absolute, so that one which is repeated or late moves it no further.
class Paparazzi : public Autopilot {
 public:
  using Autopilot::Autopilot;

  bool receive(Bytes bytes, double time) override {
    bool ours = false;
    parser_.feed(bytes.data(), bytes.size(), [&](const pprz::Packet& packet) {
      const pprz::Header& header = packet.header;
      if (header.message_class != MessageClass::kTelemetry) return;
      if (header.sender != aircraft_) {
        condition_.stranger = fmt::format("aircraft {0} was heard; add ?id={0}", header.sender);
        return;
      }
      ours = true;
      if (pprz::FlightParameters flight; packet.decode(flight))
        add_state(pprz::state_of(flight, microseconds(time)));
      if (packet.decode(status_)) on_status(time);
      if (header.id == kPong && pinged_ > kNever)
        condition_.round_trip = time - std::exchange(pinged_, kNever);
    });
    return ours;
  }

  // Over udp:// this is also what makes the first contact.
  void maintain(double time) override {
    if ((!needs_ping(condition_) && time - heard_ < kLongestStatusGap) || !pings_.due(time)) return;
    pinged_ = time;
    send(pprz_packet({pprz::kGround, aircraft_, MessageClass::kDatalink, kPing}), Delivery::kQueued,
         "PING");
  }

  std::string obstacle(double time) const override {
    if (time - heard_ > kLongestStatusGap) return "no ROTORCRAFT_STATUS from the aircraft";
    if (status_.motors_on == 0 || status_.in_flight == 0) return "the drone is on the ground";
    return status_.mode == Status::kGuided ? ""
                                           : "the pilot has control; switch to GUIDED to follow";
  }

  void steer(const Order& order, double time) override {
    const std::optional<DroneState> drone = trusted_state(time);
    if (!drone) return;
    const auto [to, yaw] = steps_.next(order, *drone, time);
    const pprz::GuidedSetpoint goal{aircraft_, 0, to.x, -to.y, -to.z, -yaw};
    send(pprz_packet(pprz::kGround, aircraft_, goal), order.delivery,
         "GUIDED_SETPOINT_NED north {:.2f} east {:.2f} down {:.2f} m, heading {:.2f} rad", goal.x,
         goal.y, goal.z, goal.yaw);
  }

 private:
  void on_status(double time) {
    heard_ = time;
    condition_.name = fmt::format("Paparazzi, aircraft {}", aircraft_);
    condition_.mode = fmt::format("mode {}", status_.mode);
    if (status_.mode == Status::kGuided) condition_.mode = "GUIDED";
    if (status_.mode == Status::kNav) condition_.mode = "NAV";
  }

  const uint8_t aircraft_ = static_cast<uint8_t>(wiring_.url.id);
  pprz::Parser parser_;
  Steps steps_{{kGuidanceLevelLag, kGuidanceVerticalLag, kGuidanceYawLag}, wiring_.settings};
  Status status_;
  double heard_ = kNever;
  Every pings_{1};
  double pinged_ = kNever;
};

// Takes the place of the stereo camera, whose message leaves the flying to Paparazzi's follow_me.
class Stereocam : public Autopilot {
 public:
  explicit Stereocam(Wiring wiring) : Autopilot(std::move(wiring)) {
    condition_.name = "Paparazzi's follow_me module";
    condition_.mode = "unknown";
    condition_.one_way = true;
  }

  bool receive(Bytes bytes, double /*time*/) override {
    bool ours = false;
    parser_.feed(bytes.data(), bytes.size(), [&](const pprz::Packet& packet) {
      ours = ours || packet.header.message_class == MessageClass::kIntermcu;
    });
    return ours;
  }

  std::string obstacle(double /*time*/) const override { return ""; }

  void steer(const Order& order, double /*time*/) override {
    constexpr float kKept = 2;  // m, by the module
    const float scale = kKept / wiring_.settings.distance;
    const Vector3 head = order.person.value_or(Vector3{1, 0, 0});
    pprz::StereocamFollowMe message =
        pprz::follow_me_of({scale * head.x, scale * head.y, scale * head.z});
    if (!order.person) {
      // Two leans of 5 degrees back cancel five of 2 forward. The last must not be toward anybody.
      turn_ = (turn_ + 1) % 7;
      const bool back = turn_ == 0 || turn_ == 3 || order.delivery == Delivery::kQueued;
      message.distance = back ? kAdvanceFrom - 1 : kAdvanceFrom;
    }
    send(pprz_packet(pprz::kGround, pprz::StereocamFollowMe::kReceiver, message), order.delivery,
         "STEREOCAM_FOLLOW_ME column {} row {} distance {}", message.column, message.row,
         message.distance);
  }

  void idle(double time) override { steer({}, time); }

 private:
  pprz::Parser parser_;
  int turn_ = 0;
};

}  // namespace

std::unique_ptr<Autopilot> make_paparazzi(Autopilot::Wiring wiring) {
  return std::make_unique<Paparazzi>(std::move(wiring));
}

std::unique_ptr<Autopilot> make_stereocam(Autopilot::Wiring wiring) {
  return std::make_unique<Stereocam>(std::move(wiring));
}

}  // namespace tagalong::link
