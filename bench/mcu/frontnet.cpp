#include "bench/mcu/model_workload.hpp"

using namespace tagalong;

// From a 160x96 Himax frame to a Sighting.
int firmware_main() {
  static constexpr Camera kHimax{160, 96, 90, 90, 80, 48};
  static uint8_t pixels[kHimax.width * kHimax.height];
  return workload::with_pose_model(
      &kHimax, {}, [](const network::Model& /*model*/, Perceiver& perceiver) {
        return workload::serve(pixels, [&] {
          const Sighting sighting =
              perceiver.perceive({{pixels, kHimax.width, kHimax.height, kHimax.width}, {}});
          return network::Pose{sighting.position, sighting.facing};
        });
      });
}
