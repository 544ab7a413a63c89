#include "bench/mcu/model_workload.hpp"

using namespace tagalong;
using workload::PoseFrame;

// From a 160x96 Himax frame to a Sighting.
int firmware_main() {
  static PoseFrame frame;
  const auto serve = [](const network::Model& /*model*/, Perceiver& perceiver) {
    return workload::serve(frame, [&] {
      const Sighting sighting = perceiver.perceive({frame.top_left(PoseFrame::kCamera), {}});
      return network::Pose{sighting.position, sighting.facing};
    });
  };
  return workload::with_pose_model(&PoseFrame::kCamera, {}, serve);
}
