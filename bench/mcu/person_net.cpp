#include "bench/mcu/model_workload.hpp"
#include "core/network/person_detector.hpp"

using namespace tagalong;
using workload::PoseFrame;

// From a 160x96 Himax frame, searched on its own, to the nearest person.
int firmware_main() {
  static PoseFrame frame;
  network::PersonModel model;
  workload::require(model.open(kShippedPersonModel, kShippedPersonModelSize));
  network::PersonDetector detector;
  Arena sizing;
  (void)detector.init(model, PoseFrame::kCamera, {}, sizing);
  Arena arena(__builtin_alloca(sizing.needed()), sizing.needed());
  workload::require(detector.init(model, PoseFrame::kCamera, {}, arena));
  return workload::serve(
      frame, [&] { return detector.perceive({frame.top_left(PoseFrame::kCamera), {}}).position; });
}
