#include "core/base/math.hpp"
#include "core/follow/c_interface.hpp"
#include "core/include/tagalong_onboard.h"
#include "core/link/deck_packets.hpp"
#include "core/onboard/clock.hpp"

using namespace tagalong;

namespace {

enum Stage { kNew, kOff, kWaiting, kSteering };

constexpr int64_t kEyeSilenceUs = 500'000;

const char* restart(tagalong_helm& helm, const tagalong_config& config) {
  return tagalong_create(&config, helm.workspace, sizeof helm.workspace, &helm.follower);
}

int switch_off(tagalong_helm& helm, uint8_t& follow, const char* refusal, int last_action) {
  const bool steered = helm.stage == kSteering;
  follow = 0;
  helm.refusal = refusal;
  helm.stage = kOff;
  tagalong_disengage(helm.follower);
  return steered ? last_action : TAGALONG_KEEP_OFF;
}

int decide(tagalong_helm& helm, bool permitted, uint8_t& follow, const tagalong_result& result) {
  if (helm.stage == kOff) return TAGALONG_KEEP_OFF;
  if (!permitted) {
    return switch_off(helm, follow, "the pilot has control, or the drone is not hovering",
                      TAGALONG_KEEP_OFF);
  }
  if (follow == 0) return switch_off(helm, follow, nullptr, TAGALONG_RELEASE);
  if (helm.follower == nullptr) return switch_off(helm, follow, helm.refusal, TAGALONG_KEEP_OFF);
  if (result.request != TAGALONG_NO_REQUEST) {
    return switch_off(helm, follow, result.reason,
                      result.request == TAGALONG_LAND ? TAGALONG_SET_DOWN : TAGALONG_RELEASE);
  }
  if (helm.stage == kWaiting && tagalong_engage(helm.follower) == nullptr) helm.stage = kSteering;
  return helm.stage == kSteering ? TAGALONG_STEER : TAGALONG_KEEP_OFF;
}

deck::Beacon beacon_of(const tagalong_helm& helm) {
  Attitude camera;
  const bool known =
      helm.follower != nullptr && follower_of(*helm.follower).attitude_at(helm.now_us, camera);
  return {static_cast<uint32_t>(helm.now_us), static_cast<uint8_t>(known), camera.roll,
          camera.pitch, camera.yaw};
}

}  // namespace

void tagalong_helm_add_sighting(tagalong_helm* helm, const tagalong_packet* sighting) {
  deck::Report report;
  if (!deck::decode(*sighting, report)) return;
  helm->heard_us = helm->now_us;
  const int64_t capture_us = unwrapped(report.time_us, helm->now_us);
  // The follower would take a very late one for a clock that has started again.
  if (report.has_time == 0 || math::abs(capture_us - helm->now_us) > kEyeSilenceUs) return;
  tagalong_sighting seen{};
  seen.time_us = capture_us;
  seen.found = report.found;
  seen.confidence = report.confidence;
  seen.range_source = report.range_source;
  seen.facing = report.facing;
  seen.other_count = report.other_count;
  static_assert(sizeof seen.others == sizeof report.others);
  __builtin_memcpy(seen.position, report.position, sizeof seen.position);
  __builtin_memcpy(seen.others, report.others, sizeof seen.others);
  (void)tagalong_add_sighting(helm->follower, &seen);
}

void tagalong_helm_add_state(tagalong_helm* helm, const tagalong_state* state) {
  tagalong_state stamped = *state;
  stamped.time_us = unwrapped(static_cast<uint32_t>(state->time_us), helm->now_us);
  (void)tagalong_add_state(helm->follower, &stamped);
}

void tagalong_helm_tick(tagalong_helm* helm, const tagalong_config* config, uint32_t now_us,
                        int permitted, uint8_t* follow, tagalong_order* order) {
  helm->now_us = unwrapped(now_us, helm->now_us);
  if (helm->stage == kNew) {
    // It runs from the start, so that the operator can see it find them before switching it on.
    helm->refusal = restart(*helm, *config);
    helm->heard_us = helm->now_us - kEyeSilenceUs;
    helm->stage = kOff;
  }
  if (helm->stage == kOff && *follow != 0) {
    helm->refusal = restart(*helm, *config);
    helm->stage = kWaiting;
  }
  (void)tagalong_tick(helm->follower, helm->now_us, &order->result);
  deck::encode(beacon_of(*helm), order->beacon);
  order->action = decide(*helm, permitted != 0, *follow, order->result);
  order->refusal = helm->refusal;
  order->eye_heard = helm->now_us - helm->heard_us < kEyeSilenceUs ? 1 : 0;
}
