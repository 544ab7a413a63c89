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

// No kernel's work depends on the weights, so random ones cost the same.
ModelFile frontnet() {
  const auto deployed = real_data("frontnet/bgaug-int8");
  return deployed ? read_deployed_frontnet(*deployed) : random_model(frontnet_layers(160, 32));
}

Figures emulate(Chip chip, const ModelFile& model, size_t frames) {
  return summarise(run_firmware(chip, "frontnet", joined_pixels(pose_frames(frames)), sizeof(Pose),
                                model.bytes()));
}

Figures on_cortex_m4() { return emulate(Chip::kCortexM4, frontnet(), 32); }

Figures variants() {
  Figures figures{{"160x16", emulate(Chip::kCortexM4, random_model(frontnet_layers(160, 16)), 4)},
                  {"80x32, halving the frame",
                   emulate(Chip::kCortexM4, random_model(frontnet_layers(80, 32)), 4)}};
  if (missing_tools(Chip::kRv32imc).empty()) {
    Figures risc_v = emulate(Chip::kRv32imc, frontnet(), 4);
    risc_v.erase("estimated_fps");  // which assumes a Cortex-M4's clock
    figures["160x32 on RV32IMC"] = risc_v;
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

const Benchmark mcu("mcu", "frontnet", on_cortex_m4);
const Benchmark mcu_variants("mcu", "frontnet-variants", variants);
const Benchmark host("host", "frontnet", on_host);

}  // namespace
}  // namespace tagalong::bench
