#pragma once

#include "bench/mcu/workload.hpp"
#include "core/network/pose_perceiver.hpp"

namespace tagalong::workload {

struct PoseFrame {
  static constexpr Camera kCamera{160, 96, 90, 90, 80, 48};
  uint8_t pixels[kCamera.width * kCamera.height];

  GreyView top_left(const Camera& size) const {
    return {pixels, size.width, size.height, kCamera.width};
  }
};

// Sets up the model that the emulator put in flash, then returns `use(model, perceiver)`. The
// workspace goes on the stack, so that the footprint is just what this model needs.
template <class Use>
int with_pose_model(const Camera* camera, const network::ParallelFor& parallel, Use use) {
  network::Model model;
  require(model.open(board::payload().data, board::payload().bytes));
  if (camera == nullptr) camera = &model.camera();
  network::PosePerceiver perceiver;
  Arena sizing;
  (void)perceiver.init(model, *camera, parallel, sizing);
  Arena arena(__builtin_alloca(sizing.needed()), sizing.needed());
  require(perceiver.init(model, *camera, parallel, arena));
  return use(model, perceiver);
}

}  // namespace tagalong::workload
