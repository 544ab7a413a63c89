#include "host/network/frontnet.hpp"

#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/emulator.hpp"
#include "bench/support/networks.hpp"
#include "bench/support/timing.hpp"
#include "host/io/images.hpp"
#include "host/learn/onnx/onnx.hpp"
#include "host/learn/onnx/runtime.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::bench {
namespace {

using namespace network;

// The kernels' work does not depend on the weights, so random ones cost the same.
ModelFile frontnet() {
  const auto deployed = real_data("frontnet/bgaug-int8");
  return deployed ? read_deployed_frontnet(*deployed) : random_model(frontnet_layers(160, 32));
}

Figures on_chips(const ModelFile& model) {
  const auto emulate = [&](Chip chip, size_t frames) {
    return summarise(run_firmware(chip, "frontnet", joined_pixels(pose_frames(frames)),
                                  sizeof(Pose), model.bytes()));
  };
  Figures figures = emulate(Chip::kCortexM4, 16);
  if (missing_tools(Chip::kRv32imc).empty()) {
    figures["rv32imc_instructions_mean"] = emulate(Chip::kRv32imc, 2)["instructions_mean"];
  }
  return figures;
}

Figures on_host() {
  const ModelFile model = frontnet();
  const std::vector<cv::Mat> frames = pose_frames(32);
  const std::vector<cv::Mat1f> float_frames(frames.begin(), frames.end());
  const auto ours = PoseModel(model).estimator(model.model().camera());
  FloatNetwork floats = dequantise(model.model());
  OnnxRuntimePose in_integers(onnx_bytes(floats), true);
  for (FloatLayer& layer : floats.layers) {
    layer.range.reset();
    layer.weight_scales.clear();
  }
  OnnxRuntimePose in_floats(onnx_bytes(floats), true);

  const auto microseconds = [&](auto run) {
    size_t next = 0;
    return 1e6 * median_seconds(2000, [&] { run(next++ % frames.size()); });
  };
  const double own = microseconds([&](size_t i) { ours->perceive({view_of(frames[i]), {}}); });
  const auto row = [own](double time) {
    return Figures{{"microseconds", time}, {"relative_time", time / own}};
  };
  return {
      {"tagalong", row(own)},
      {"onnxruntime float", row(microseconds([&](size_t i) { in_floats.run(float_frames[i]); }))},
      {"onnxruntime int8", row(microseconds([&](size_t i) { in_integers.run(float_frames[i]); }))}};
}

const Benchmark mcu("mcu", "frontnet", [] { return on_chips(frontnet()); });
const Benchmark mcu_narrow("mcu", "frontnet-160x16",
                           [] { return on_chips(random_model(frontnet_layers(160, 16))); });
const Benchmark mcu_small("mcu", "frontnet-80x32",
                          [] { return on_chips(random_model(frontnet_layers(80, 32))); });
const Benchmark host("host", "frontnet", on_host);

}  // namespace
}  // namespace tagalong::bench
