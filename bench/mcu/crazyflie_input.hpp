#pragma once

#include "core/include/tagalong_onboard.h"

// The two halves of the Crazyflie's port, as both the emulated chips and the host run them.
namespace tagalong::workload {

constexpr uint32_t kDeckFrameUs = 40'000;

struct DeckInput {
  static constexpr int kWidth = 324;
  static constexpr int kHeight = 244;

  uint32_t time_us;
  tagalong_packet beacon;
  uint8_t pixels[kHeight][kWidth];
};

inline tagalong_config deck_config() {
  return tagalong_default_config(&tagalong_person, DeckInput::kWidth, DeckInput::kHeight, 83.3F);
}

inline tagalong_packet look(tagalong_eye* eye, const DeckInput& input) {
  const tagalong_frame frame{&input.pixels[0][0], DeckInput::kWidth, TAGALONG_GREY, input.time_us};
  tagalong_packet sighting{};
  (void)tagalong_eye_look(eye, &frame, &input.beacon, input.time_us, &sighting);
  return sighting;
}

struct HelmOutput {
  int32_t action;
  float forward, yaw_rate;
};

// It is switched on from the start, and its drone stays where it is.
struct HoveringHelm {
  HelmOutput tick(const tagalong_packet& sighting) {
    if (now_us == 0) {
      settings = tagalong_default_config(&tagalong_external, 1, 1, 90);
      settings.distance = 1;
      follow = 1;
    }
    now_us += kDeckFrameUs;
    const tagalong_state drone{now_us, 0, 0, 0, 1, 1, 0, {0, 0, 1.5F}, {}, 0};
    tagalong_helm_add_state(&helm, &drone);
    tagalong_helm_add_sighting(&helm, &sighting);
    tagalong_helm_tick(&helm, &settings, now_us, 1, &follow, &order);
    return {order.action, order.result.forward, order.result.yaw_rate};
  }

  tagalong_config settings{};
  tagalong_helm helm{};
  tagalong_order order{};
  uint32_t now_us = 0;
  uint8_t follow = 0;
};

}  // namespace tagalong::workload
