#pragma once

#include "core/image/camera.hpp"
#include "host/pose/motion_track.hpp"
#include "host/pose/recording.hpp"

namespace tagalong {

struct ClockOffset {
  double seconds;      // to add to a frame's time to get the track's
  double correlation;  // of the two rates of turn, up to 1
};

// Lines up how fast the picture slides sideways with how fast the drone turns. It refuses a
// recording that matches the track nowhere, or in several places.
ClockOffset find_clock_offset(const Recording& recording, const Camera& camera,
                              const MotionTrack& drone);

}  // namespace tagalong
