#pragma once

#include "core/follow/follow_settings.hpp"
#include "core/image/camera.hpp"

namespace tagalong {

// Coasting is up to 0.45 s of flight on a prediction. These numbers are those of the C interface.
enum class FollowState { kSearching, kTracking, kLost, kCoasting };

// Why the drone is not simply flying where the mode wants it.
enum class Reason {
  kNone,
  // It hovers.
  kDisengaged,
  kNobody,
  kUnconfirmed,
  kSomeoneElse,
  kWildSighting,
  kStaleFrames,
  kFrozenFrames,
  kWildState,
  kStaleState,
  kClock,
  kNeedsPosition,
  kLostTooLong,
  kLowBattery,
  // It may move, but otherwise than the mode wants.
  kDoubtful,
  kLooking,
  kTooClose,
  kDodging,
  kBlindLimit,
  kFence,
  kFloor,
  kCeiling,
};

const char* name_of(FollowState state);
const char* name_of(Request request);
const char* name_of(Reason reason);  // one word for a log, such as "stale_frames"
const char* explain(Reason reason);  // a clause for a person

// The move that would centre the person at the distance to keep.
struct References {
  float yaw = 0;       // rad, to the left
  float altitude = 0;  // m, up
  float forward = 0;   // m
};

// Velocities in the drone's level frame. All zero is hover.
struct FlightCommand {
  float forward = 0;   // m/s
  float left = 0;      // m/s
  float up = 0;        // m/s
  float yaw_rate = 0;  // rad/s, to the left
};

struct Guidance {
  FollowState state = FollowState::kSearching;
  References references;
  FlightCommand command;
  Reason reason = Reason::kNone;
  Request request = Request::kNone;  // once made it stands, with a hover, until engage()
  bool engaged = false;
  // The head, in the odometry frame, while tracking or coasting. Without a position the drone is
  // that frame's origin.
  Vector3 target;
};

}  // namespace tagalong
