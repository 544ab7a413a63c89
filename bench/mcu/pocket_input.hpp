#pragma once

#include "core/include/tagalong.h"

// What the firmware and the host agree on, so that their results can be compared.
namespace tagalong::workload {

using StereoPair = uint8_t[96][256];

// The stereoboard, with the offset of the rig that recorded the real frames.
inline tagalong_config pocket_config() {
  tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 57.4F);
  config.stereo_baseline = 0.06F;
  config.stereo_offset_x = 8.1F;
  config.stereo_offset_y = -0.5F;
  return config;
}

// A tagalong_result holds a pointer, whose size differs between the two.
struct PocketResult {
  int state;
  int found;
  tagalong_box box;
  float forward;
  float yaw_rate;
};

inline PocketResult step(tagalong_follower* follower, const uint8_t* pair, int index) {
  const tagalong_frame frame{pair, 256, TAGALONG_STEREO_PAIR, index * int64_t{33333}};
  tagalong_result result;
  tagalong_step(follower, &frame, &result);
  return {result.state, result.found, result.box, result.forward, result.yaw_rate};
}

}  // namespace tagalong::workload
