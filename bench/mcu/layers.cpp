#include "bench/mcu/model_workload.hpp"
#include "core/base/checksum.hpp"

using namespace tagalong;

namespace {

struct Checksums {
  uint32_t of_layer[network::kMaxLayers];
};

void run_backwards(void* /*context*/, int count, network::ParallelFor::Job* task, void* job) {
  while (count-- > 0) task(job, count);
}

}  // namespace

// For tests: the CRC-32 of each layer's output, with the work split as for two cores. The model's
// input is the top left of a 160x96 frame.
int firmware_main() {
  static workload::PoseFrame frame;
  const auto serve = [](const network::Model& model, network::PosePerceiver& perceiver) {
    const GreyView image = frame.top_left(model.camera());
    return workload::serve(frame, [&] {
      Checksums checksums{};
      for (int i = 0; i < model.layer_count(); ++i) {
        const network::LayerOutput output = perceiver.engine().run_layer(i, image);
        checksums.of_layer[i] = crc32(output.bytes, output.size);
      }
      return checksums;
    });
  };
  return workload::with_pose_model(nullptr, {2, run_backwards}, serve);
}
