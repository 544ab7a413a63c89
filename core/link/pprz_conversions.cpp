#include "core/link/pprz_conversions.hpp"

namespace tagalong::pprz {
namespace {

using Units = FlightParameters;

// Guidance's reference model closes on a goal at omega / (2 zeta) of what is left each second: by
// default 67 degrees/s and 0.85 when level, and 100 degrees/s and 0.85 in height.
constexpr float kLevelSeconds = 1.45F;
constexpr float kClimbSeconds = 1;
constexpr float kTurnSeconds = 0.3F;

uint8_t byte_of(float value) {
  return static_cast<uint8_t>(value > 0 ? math::round_to_int(math::min(value, 255.0F)) : 0);
}

}  // namespace

DroneState state_of(const FlightParameters& parameters, int64_t time_us) {
  const auto ours = [](float north, float east, float up, float unit) {
    return Vector3{unit * north, -unit * east, unit * up};
  };
  const FlightParameters& in = parameters;
  DroneState state;
  state.time_us = time_us;
  state.attitude = {Units::kAngleUnit * in.roll, -Units::kAngleUnit * in.pitch,
                    -Units::kAngleUnit * in.yaw};
  state.has_position = state.has_velocity = true;
  state.position = ours(in.north, in.east, in.up, Units::kPositionUnit);
  state.velocity = ours(in.north_speed, in.east_speed, in.up_speed, Units::kSpeedUnit);
  return state;
}

FlightParameters parameters_of(const DroneState& state) {
  const auto in = [](float unit, float value) { return math::round_to_int(value / unit); };
  return {in(Units::kPositionUnit, -state.position.y), in(Units::kPositionUnit, state.position.x),
          in(Units::kPositionUnit, state.position.z),  in(Units::kSpeedUnit, -state.velocity.y),
          in(Units::kSpeedUnit, state.velocity.x),     in(Units::kSpeedUnit, state.velocity.z),
          in(Units::kAngleUnit, state.attitude.roll),  in(Units::kAngleUnit, -state.attitude.pitch),
          in(Units::kAngleUnit, -state.attitude.yaw)};
}

GuidedSetpoint step_of(const FlightCommand& command, uint8_t aircraft, float longest) {
  const Vector2 move = limited(kLevelSeconds * Vector2{command.forward, command.left}, longest);
  return {aircraft,
          GuidedSetpoint::kBodyStep,
          move.x,
          -move.y,
          -limited(kClimbSeconds * command.up, longest),
          -kTurnSeconds * command.yaw_rate};
}

StereocamFollowMe follow_me_of(const Vector3& head) {
  constexpr float kFocal = 117;  // px
  constexpr float kColumn = 65;  // where the stock module neither turns
  constexpr float kRow = 35;     // nor climbs
  constexpr float kPerMetre = 30;
  return {byte_of(kColumn - kFocal * head.y / head.x), byte_of(kRow - kFocal * head.z / head.x),
          byte_of(kPerMetre * length(level(head)))};
}

}  // namespace tagalong::pprz
