#include <set>

#include "bench/support/emulator.hpp"
#include "bench/support/networks.hpp"
#include "core/base/checksum.hpp"
#include "core/network/engine.hpp"
#include "host/io/images.hpp"
#include "host/io/workspace.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/pose_model.hpp"
#include "tests/support/host.hpp"

namespace tagalong::network {
namespace {

using bench::Chip;
using Checksums = std::array<uint32_t, kMaxLayers>;

// Black, white, a ramp and two pictures.
std::vector<cv::Mat> telling_frames() {
  std::vector<cv::Mat> frames = bench::pose_frames(2);
  cv::Mat1b ramp(96, 160);
  for (int i = 0; i < 96 * 160; ++i) ramp(i) = static_cast<uint8_t>(i % 160 + i / 160);
  frames.insert(frames.end(),
                {cv::Mat1b(96, 160, uint8_t{0}), cv::Mat1b(96, 160, uint8_t{255}), ramp});
  return frames;
}

// Odd shapes, and in turn two kinds of channel: full-range weights that saturate at both ends, and
// tiny weights divided by 4, so that every fourth sum is a tie.
ModelFile awkward_model(uint64_t seed) {
  cv::RNG random(seed);
  FloatNetwork shapes{frontnet_camera(random.uniform(20, 44), random.uniform(17, 30)), {}};
  shapes.add_convolution(random.uniform(1, 20), 1 + 2 * random.uniform(1, 4), 2,
                         random.uniform(1, 3));
  shapes.add_convolution(8 * random.uniform(1, 6), random.uniform(1, 4), 1, random.uniform(1, 3));
  shapes.add_convolution(random.uniform(1, 70), 3, random.uniform(1, 3));
  shapes.add_dense(4);
  std::vector<IntegerLayer> layers;
  for (const FloatLayer& each : shapes.layers) {
    IntegerLayer& layer = layers.emplace_back();
    layer.shape = each.shape;
    const int taps = layer.shape.taps();
    for (int channel = 0; channel < layer.shape.channels; ++channel) {
      const bool ties = channel % 2 == 1;
      for (int tap = 0; tap < taps; ++tap) {
        layer.weights.push_back(static_cast<int8_t>(ties ? (tap % 7 == 0) * random.uniform(-1, 2)
                                                         : random.uniform(-128, 128)));
      }
      if (&each == &shapes.layers.back()) {
        layer.output_scales.push_back({random.uniform(-kMaxBias, kMaxBias), 1});
      } else {
        layer.rescales.push_back({ties ? 1U << 31 : random.next(), 128,
                                  ties ? 1 << 30 : random.uniform(0, INT32_MAX) / (taps + 16)});
      }
    }
  }
  return {shapes.camera, layers, "awkward"};
}

class OnChip : public testing::TestWithParam<Chip> {
 protected:
  void SetUp() override { SKIP_WITHOUT_EMULATOR(GetParam()); }

  static void expect_the_hosts_bytes(const ModelFile& file) {
    const Model& model = file.model();
    const std::vector<cv::Mat> frames = telling_frames();
    WithWorkspace<Engine> engine("host", model, EngineSettings());
    std::vector<Checksums> expected;
    std::set<uint32_t> answers;
    for (const cv::Mat& frame : frames) {
      const GreyView image = view_of(frame({0, 0, model.camera().width, model.camera().height}));
      Checksums& checksums = expected.emplace_back();
      for (int i = 0; i < model.layer_count(); ++i) {
        const LayerOutput output = engine.run_layer(i, image);
        checksums[i] = crc32(output.bytes, output.size);
      }
      answers.insert(checksums[model.layer_count() - 1]);
    }
    EXPECT_EQ(answers.size(), frames.size());
    const bench::FirmwareRun run = run_firmware(GetParam(), "layers", bench::joined_pixels(frames),
                                                sizeof(Checksums), file.bytes());
    EXPECT_EQ(run.results<Checksums>(), expected);
  }
};

TEST_P(OnChip, AwkwardLayersGiveTheHostsBytes) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    expect_the_hosts_bytes(awkward_model(seed * 7919));
  }
}

TEST_P(OnChip, TheDeployedFrontnetGivesTheHostsBytes) {
  SKIP_WITHOUT_DATA();
  expect_the_hosts_bytes(read_deployed_frontnet(test::data("frontnet/bgaug-int8")));
}

TEST_P(OnChip, AMappedFrameGivesTheHostsSighting) {
  const ModelFile file = bench::random_model(frontnet_layers(80, 8));
  const std::vector<cv::Mat> frames = telling_frames();
  const auto estimator = PoseModel(file).estimator(frontnet_camera(160, 96));
  std::vector<std::array<float, 4>> expected;
  for (const cv::Mat& frame : frames) {
    const Sighting seen = estimator->perceive({view_of(frame), {}});
    expected.push_back({seen.position.x, seen.position.y, seen.position.z, seen.facing});
  }
  EXPECT_GT(expected[0][0], 1);
  const bench::FirmwareRun run = run_firmware(GetParam(), "frontnet", bench::joined_pixels(frames),
                                              sizeof(Pose), file.bytes());
  EXPECT_EQ((run.results<std::array<float, 4>>()), expected);
}

INSTANTIATE_TEST_SUITE_P(Network, OnChip, testing::Values(Chip::kCortexM4, Chip::kRv32imc),
                         [](const auto& chip) { return chip.index == 0 ? "CortexM4" : "Rv32imc"; });

// Instructions and memory under the emulator are exact, so this is no timed test.
TEST(FrontnetOnCortexM4, StaysWithinItsInstructionsAndMemory) {
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  const bench::FirmwareRun run =
      run_firmware(Chip::kCortexM4, "frontnet", bench::joined_pixels(bench::pose_frames(1)),
                   sizeof(Pose), bench::random_model(frontnet_layers(160, 32)).bytes());
  EXPECT_LE(run.instructions.at(0), 18'400'000U);
  EXPECT_LE(run.footprint.static_bytes + run.footprint.stack_bytes, 64U * 1024);
}

}  // namespace
}  // namespace tagalong::network
