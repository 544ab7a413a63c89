#pragma once

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "core/follow/perceiver.hpp"
#include "core/link/pprz_messages.hpp"

// Between Paparazzi's axes and ours, whose odometry frame has x north, y west and z up.
namespace tagalong::pprz {

DroneState state_of(const FlightParameters& parameters, int64_t time_us);
FlightParameters parameters_of(const DroneState& state);

// The move, of at most `longest` m, that makes stock guidance fly at about `command` if it is
// repeated. If it is the last to arrive, the drone makes it and then holds its position.
GuidedSetpoint step_of(const FlightCommand& command, uint8_t aircraft, float longest = 1);

// As a 128x96 stereoboard would put it. 1 m is 30, so the stock module keeps 2 m.
StereocamFollowMe follow_me_of(const Vector3& head);

}  // namespace tagalong::pprz
