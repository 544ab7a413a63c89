#include "core/onboard/coprocessor.hpp"

#include "core/link/deck_packets.hpp"
#include "core/link/pprz_conversions.hpp"

namespace tagalong {
namespace {

constexpr uint32_t kOldestStatusUs = 2'000'000;  // stock telemetry sends one every 1.2 s

tagalong_state in_c(const DroneState& state) {
  const Vector3& at = state.position;
  const Vector3& speed = state.velocity;
  return {state.time_us,      state.attitude.roll,         state.attitude.pitch,
          state.attitude.yaw,
          /*has_position=*/1, /*has_velocity=*/1,          /*has_battery=*/0,
          {at.x, at.y, at.z}, {speed.x, speed.y, speed.z}, 0};
}

}  // namespace

void Coprocessor::init(tagalong_eye* eye, const tagalong_config& config, Send* write) {
  eye_ = eye;
  send_ = write;
  settings_ = config;
  settings_.perceiver = &tagalong_external;
}

template <class Message>
void Coprocessor::send(uint8_t receiver, const Message& message) const {
  const auto packet = pprz::encode(pprz::kGround, receiver, message);
  send_(packet.data, packet.size);
}

void Coprocessor::receive(uint8_t byte, uint32_t now_us) {
  parser_.feed(&byte, 1, [&](const pprz::Packet& packet) { handle(packet, now_us); });
}

void Coprocessor::handle(const pprz::Packet& packet, uint32_t now_us) {
  if (aircraft_ >= 0 && packet.header.sender != aircraft_) return;
  if (pprz::RotorcraftStatus status; packet.decode(status)) {
    const bool guided = status.mode == pprz::RotorcraftStatus::kGuided;
    permitted_ = guided && status.in_flight != 0;
    if (guided && !guided_) follow_ = 1;
    guided_ = guided;
    aircraft_ = packet.header.sender;
    status_us_ = now_us;
  }
  if (pprz::FlightParameters parameters; packet.decode(parameters)) {
    const tagalong_state state = in_c(pprz::state_of(parameters, now_us));
    tagalong_helm_add_state(&helm_, &state);
  }
}

void Coprocessor::add_frame(const tagalong_frame& frame) {
  tagalong_packet sighting;
  (void)tagalong_eye_look(eye_, &frame, &order_.beacon, tick_us_, &sighting);
  tagalong_helm_add_sighting(&helm_, &sighting);
  deck::Report report;
  if (aircraft_ < 0 && deck::decode(sighting, report) && report.found != 0 &&
      order_.result.state == TAGALONG_TRACKING) {
    const float* head = report.position;
    send(pprz::StereocamFollowMe::kReceiver, pprz::follow_me_of({head[0], head[1], head[2]}));
  }
}

void Coprocessor::tick(uint32_t now_us) {
  tick_us_ = now_us;
  if (now_us - status_us_ > kOldestStatusUs) permitted_ = false;
  tagalong_helm_tick(&helm_, &settings_, now_us, permitted_ ? 1 : 0, &follow_, &order_);
  if (order_.action == TAGALONG_KEEP_OFF) return;
  const tagalong_result& result = order_.result;
  const FlightCommand command =
      order_.action == TAGALONG_STEER
          ? FlightCommand{result.forward, result.left, result.up, result.yaw_rate}
          : FlightCommand();
  const auto aircraft = static_cast<uint8_t>(aircraft_);
  send(aircraft, pprz::step_of(command, aircraft));
}

}  // namespace tagalong
