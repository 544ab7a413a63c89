#pragma once

#include "core/include/tagalong.h"

// What the firmware and the host agree on, so that their results can be compared.
namespace tagalong::workload {

struct PersonInput {
  tagalong_box start;       // to follow from this frame on, unless its width is 0
  uint8_t pixels[96][160];  // a narrower camera fills the left of each row
};

struct PersonResult {
  int found;
  float confidence;
  tagalong_box box;
  float range;
};

inline PersonResult step(tagalong_follower* follower, const PersonInput& input, int index) {
  const tagalong_frame frame{&input.pixels[0][0], 160, TAGALONG_GREY, index * int64_t{33333}};
  tagalong_result result{};
  if (input.start.width > 0) {
    tagalong_start(follower, &frame, input.start);
  } else {
    tagalong_step(follower, &frame, &result);
  }
  return {result.found, result.confidence, result.box, result.range};
}

inline tagalong_config person_config(const tagalong_camera& camera) {
  tagalong_config config = tagalong_default_config(&tagalong_person, 160, 96, 90);
  config.camera = camera;
  return config;
}

}  // namespace tagalong::workload
