#include "host/learn/pose/learner.hpp"

#include <opencv2/core.hpp>

#include "host/learn/pose/fine_tuner.hpp"
#include "host/learn/pose/trained_models.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/quantise.hpp"
#include "tests/support/host.hpp"
#include "tests/support/kernel_forms.hpp"

namespace tagalong::learn {
namespace {

using testing::FloatNear;
using testing::Pointwise;

Batch noise(const Camera& camera, int size, uint64_t seed) {
  Batch batch{camera.width, camera.height,
              std::vector<uint8_t>(size * camera.width * camera.height),
              std::vector<float>(size * kOutputs)};
  cv::RNG random(seed);
  random.fill(batch.pixels, cv::RNG::UNIFORM, 0, 256);
  random.fill(batch.labels, cv::RNG::UNIFORM, -1, 1);
  return batch;
}

double distance(const std::vector<float>& a, const std::vector<float>& b) {
  return cv::norm(a, b, cv::NORM_L2 | cv::NORM_RELATIVE);
}

class EachFrontnet : public testing::TestWithParam<std::string> {
 protected:
  EachFrontnet() { use_threads(1); }

  Learner untrained(Backend backend) const { return {frontnet, {}, 1, backend}; }

  const network::FloatNetwork frontnet =
      std::apply(network::frontnet_layers, kFrontnets.at(GetParam()));
  const Batch batch = noise(frontnet.camera, 3, 1);
};

// The state starts with the first block's weights and gains. After all parameters come Adam's first
// moments, which one step sets to a tenth of the gradients.
TEST_P(EachFrontnet, TheFusedBlockHasTheGradientsAndStatisticsOfLibTorchs) {
  const int channels = frontnet.layers[0].shape.channels;
  const int weights = channels * frontnet.layers[0].shape.taps();
  int statistics = 0;
  for (size_t i = 0; i + 1 < frontnet.layers.size(); ++i) {
    statistics += 2 * frontnet.layers[i].shape.channels;
  }
  std::vector<float> start = untrained(Backend::kReference).state();
  const int parameters = (static_cast<int>(start.size()) - statistics) / 3;
  // A negative gain makes the pool choose the convolution's least value.
  cv::RNG(2).fill(cv::Mat(1, 2 * channels, CV_32F, &start[weights]), cv::RNG::UNIFORM, -1, 1);

  const auto step = [&](Backend backend) {
    Learner learner = untrained(backend);
    learner.restore(start);
    const float loss = learner.train(batch, 0, 1e-3);
    return std::pair(loss, learner.state());
  };
  const auto expected = step(Backend::kReference);
  test::for_each_form([&] {
    const auto fused = step(Backend::kProcessor);
    const auto difference = [&](int first, int count) {
      return distance({&fused.second[first], &fused.second[first] + count},
                      {&expected.second[first], &expected.second[first] + count});
    };
    EXPECT_NEAR(fused.first, expected.first, 1e-5);
    EXPECT_LT(difference(parameters, weights), 1e-2) << "the weights' gradients";
    EXPECT_LT(difference(parameters + weights, 2 * channels), 1e-2) << "gains and shifts";
    EXPECT_LT(difference(3 * parameters, channels), 1e-5) << "running means";
    EXPECT_LT(difference(3 * parameters + channels, channels), 1e-5) << "running variances";
  });
}

TEST_P(EachFrontnet, FoldingAndFakeRoundingAgreeWithTheEngines) {
  Learner learner = untrained(Backend::kProcessor);
  for (int step = 0; step < 30; ++step) learner.train(batch, step, 1e-3);
  network::FloatNetwork folded = learner.folded();
  const std::vector<float> floats = learner.predict(batch);
  EXPECT_THAT(folded.run(batch.image(0)),
              Pointwise(FloatNear(1e-4F), std::vector(floats.begin(), floats.begin() + kOutputs)));

  // Ranges that clip hard put the integers far from the floats.
  network::calibrate(folded, std::array{batch.image(0)});
  for (size_t i : {0, 3}) *folded.layers[i].range /= 2;
  FineTuner tuner(folded, Backend::kProcessor);
  const auto integers = [&] { return in_integers(network::quantise(tuner.rounded()))(batch); };
  const double gap = distance(integers(), floats);
  EXPECT_LT(distance(tuner.predict(batch), integers()), gap / 10);

  for (int step = 0; step < 20; ++step) tuner.train(batch, step, 0.2 * decay(step, 20));
  EXPECT_LT(distance(integers(), floats), gap / 2);
  EXPECT_LT(distance(tuner.predict(batch), integers()), gap / 10);
}

INSTANTIATE_TEST_SUITE_P(Learner, EachFrontnet, testing::Values("160x32", "160x16", "80x32"));

TEST(Learner, RefusesTheStateOfAnotherNetwork) {
  Learner small(network::frontnet_layers(160, 16), {}, 1, Backend::kProcessor);
  const Learner large(network::frontnet_layers(160, 32), {}, 1, Backend::kProcessor);
  EXPECT_ERROR(small.restore(large.state()), "another network");
}

}  // namespace
}  // namespace tagalong::learn
