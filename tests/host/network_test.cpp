#include <numeric>

#include "bench/support/networks.hpp"
#include "core/network/engine.hpp"
#include "host/io/images.hpp"
#include "host/io/workspace.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/quantise.hpp"
#include "host/network/test_pattern.hpp"
#include "tests/support/host.hpp"

namespace tagalong::network {
namespace {

const std::string stored_model = TAGALONG_SOURCE_DIR "/tests/data/pose_v1.tgnn";

std::array<float, 4> pose_for(const PoseModel& model, const cv::Mat& image) {
  const Pose pose = model.estimator(model.camera())->estimate(view_of(image));
  return {pose.head.x, pose.head.y, pose.head.z, pose.phi};
}

int sum_of(const LayerOutput& output) {
  return std::accumulate(output.bytes, output.bytes + output.size, 0);
}

TEST(DeployedFrontnet, GivesTheAuthorsLayerSumsAndOutput) {
  SKIP_WITHOUT_DATA();
  const fs::path folder = test::data("frontnet/bgaug-int8");
  std::string pixels = read_file(folder / "inputs.hex", kMiB);
  const cv::Mat image(96, 160, CV_8U, pixels.data());
  const PoseModel loaded = load_pose_model(folder);
  WithWorkspace<Engine> engine("frontnet", loaded.in_integers()->model(), EngineSettings());
  std::vector<int> sums(8);
  for (int i = 0; i < 8; ++i) sums[i] = sum_of(engine.run_layer(i, view_of(image)));
  EXPECT_THAT(sums, testing::ElementsAre(51732, 20816, 19410, 5783, 7242, 1511, 12249, 1322));
  EXPECT_THAT(std::span(engine.run(view_of(image)), 4),
              testing::ElementsAre(335499, 41994, 74053, -78690));
  EXPECT_THAT(pose_for(loaded, image),
              testing::Pointwise(testing::FloatNear(5e-5F), {2.4690F, 0.5593F, 0.3808F, -0.7479F}));

  // The first layer is never stored before pooling, so its sum needs a model without the pool.
  IntegerLayer first = read_deployed_layers(folder)[0];
  first.shape.pool = 1;
  const IntegerLayer strided{{80, 48, 32, 1, 1, 8, 0, 1, 1}, std::vector<int8_t>(32), 1, {{}}, {}};
  const IntegerLayer last{
      {10, 6, 1, 10, 6, 1, 0, 1, 4}, std::vector<int8_t>(240), 1, {}, {4, {0, 1}}};
  const ModelFile unpooled(loaded.camera(), {first, strided, last}, "unpooled");
  EXPECT_EQ(sum_of(WithWorkspace<Engine>("unpooled", unpooled.model(), EngineSettings())
                       .run_layer(0, view_of(image))),
            141585);
}

TEST(DeployedFrontnet, NamesAMissingShortOrChangedFile) {
  const test::Scratch folder;
  const fs::path first = folder / "layer0_BNReluConvolution_weights.hex";
  EXPECT_ERROR(load_pose_model(folder.path()), first.string() + ": cannot read");
  write_file(first, std::string(1311, 'x'));
  EXPECT_ERROR(load_pose_model(folder.path()), "weights.hex: has 1311 bytes");
  write_file(first, std::string(1312, 'x'));
  EXPECT_ERROR(load_pose_model(folder.path()), "weights.hex: damaged");
}

TEST(ModelFile, AStoredVersion1ModelStillGivesItsOutput) {
  const ModelFile file = read_model_file(stored_model);
  cv::Mat1b image(48, 80);
  for (int i = 0; i < 48 * 80; ++i) image(i) = static_cast<uint8_t>(i * i / 97);
  WithWorkspace<Engine> engine("stored", file.model(), EngineSettings());
  EXPECT_THAT(std::span(engine.run(view_of(image)), 4),
              testing::ElementsAre(3437378, 177278, -260982, 4434));
  EXPECT_EQ(file.model().camera().fx, 45);
}

TEST(Quantise, FollowsTheStatedScheme) {
  FloatNetwork network{frontnet_camera(2, 1), {}};
  FloatLayer& hidden = network.add_convolution(1, 1, 1);
  hidden.weights = {-127.0F / 128};
  hidden.biases = {8};
  hidden.range = 255 * 2;
  FloatLayer& last = network.add_dense(4);
  last.weights = {127, 0, 0, 127, 127, 2.5F, 127, -2.5F};
  last.biases = {0, 0, 0, 5};
  // The hidden values are 8 and 3.04, which become 4 and 2 steps of 2. The bias of 2.5 steps is 3.
  const cv::Mat1b image({1, 2}, {0, 5});
  EXPECT_THAT(pose_for(PoseModel(quantise(network)), image),
              testing::ElementsAre(127 * 8, 127 * 4, 127 * 8 + 3 * 4, 127 * 8 - 3 * 4 + 6));
}

TEST(Quantise, StaysCloseToTheFloatNetworkAndCanBeUndone) {
  const FloatNetwork floats = bench::with_random_weights(frontnet_layers(80, 8));
  const ModelFile file = bench::random_model(frontnet_layers(80, 8));
  const PoseModel again(quantise(dequantise(file.model())));
  for (int seed = 1; seed <= 3; ++seed) {
    const cv::Mat image = test_pattern(80, 48, seed);
    const auto integers = pose_for(PoseModel(file), image);
    EXPECT_THAT(integers,
                testing::Pointwise(testing::FloatNear(0.02F), pose_for(PoseModel(floats), image)));
    EXPECT_THAT(pose_for(again, image), testing::Pointwise(testing::FloatNear(1e-6F), integers));
  }
}

TEST(Quantise, KeepsGivenRangesAndCopesWithEmptyFilters) {
  FloatNetwork network = bench::with_random_weights(frontnet_layers(80, 4));
  network.layers[2].range = 7;
  std::fill_n(network.layers[1].weights.begin(), network.layers[1].shape.taps(), 0.0F);
  std::fill_n(network.layers[7].weights.begin(), network.layers[7].shape.taps(), 0.0F);
  const cv::Mat image = test_pattern(80, 48);
  calibrate(network, std::vector{view_of(image)});
  EXPECT_EQ(network.layers[2].range, 7);
  EXPECT_NEAR(pose_for(PoseModel(quantise(network)), image)[0], network.layers[7].biases[0], 1e-5);
}

TEST(Quantise, NamesTheLayerThatItRefuses) {
  FloatNetwork network = bench::with_random_weights(frontnet_layers(80, 4));
  EXPECT_ERROR(quantise(network), "not calibrated");
  EXPECT_ERROR(calibrate(network, {}), "at least one image");
  const cv::Mat small = test_pattern(8, 8);
  EXPECT_ERROR(calibrate(network, std::vector{view_of(small)}), "80x48 images, not 8x8");
  for (FloatLayer& layer : network.layers) layer.range = 4;
  network.layers[5].range = 1e-6F;
  EXPECT_ERROR(quantise(network), "layer 5: its range");
  network.layers[3].weights[9] = NAN;
  EXPECT_ERROR(quantise(network), "layer 3: a weight or bias is not a finite");
  network.layers[2].biases.pop_back();
  EXPECT_ERROR(quantise(network), "layer 2: has 144 weights and 3 biases");
}

TEST(PoseCommand, WritesARowForEachImageAndNobodyForBlankOnes) {
  const test::Scratch folder;
  write_image(folder / "2.png", test_pattern(80, 48));
  write_image(folder / "10.png", cv::Mat1b(48, 80, uint8_t{0}));
  write_image(folder / "=white,1.png", cv::Mat1b(48, 80, uint8_t{255}));
  const test::Outcome outcome = test::tagalong({"pose", folder.path(), "--model", stored_model});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::MatchesRegex("file,x,y,z,phi,confidence\n2.png(,-?[0-9.]+){5}\n"
                                                 "10.png,,,,,\n\"./=white,1.png\",,,,,\n"));
}

TEST(PoseCommand, AsksForACameraAndThenMapsTheFrames) {
  const test::Scratch folder;
  const cv::Mat tall = test_pattern(80, 80);
  write_image(folder / "a.png", tall.rowRange(16, 64));
  const std::vector<std::string> own{"pose", folder.path(), "--model", stored_model};
  const std::string expected = test::tagalong(own).out;
  write_image(folder / "a.png", tall);
  const test::Outcome unknown = test::tagalong(own);
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, testing::HasSubstr("--camera"));
  EXPECT_EQ(
      test::tagalong({"pose", folder.path(), "--model", stored_model, "--camera", "himax"}).out,
      expected);
}

TEST(PoseCommand, RefusesAnUnknownCameraOrADamagedModelAndWritesNothing) {
  const test::Scratch folder;
  write_image(folder / "a.png", test_pattern(80, 48));
  const test::Outcome none = test::tagalong({"pose", folder.path()});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, testing::HasSubstr("Give --camera or --fov"));
  std::string bytes = read_file(stored_model, kMiB);
  bytes[900] ^= 1;
  write_file(folder / "bad.tgnn", bytes);
  const test::Outcome damaged = test::tagalong(
      {"pose", folder.path(), "--model", folder / "bad.tgnn", "--out", folder / "out.csv"});
  EXPECT_EQ(damaged.status, 1);
  EXPECT_THAT(damaged.err, testing::HasSubstr("bad.tgnn: the model is damaged"));
  EXPECT_FALSE(fs::exists(folder / "out.csv"));
}

}  // namespace
}  // namespace tagalong::network
