#include <opencv2/imgproc.hpp>
#include <thread>

#include "host/io/images.hpp"
#include "host/learn/augment/augmenter.hpp"
#include "host/learn/augment/pixel_steps.hpp"
#include "tests/support/host.hpp"
#include "tests/support/kernel_forms.hpp"

namespace tagalong {
namespace {

cv::Mat speckle(int rows, int columns, uint64_t seed) {
  cv::Mat image(rows, columns, CV_8U);
  cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

cv::Mat seen_with(const Look& look, const cv::Mat& image) {
  cv::Mat out(image.size(), CV_8U);
  pixel_steps::apply_look(look, image.data, out.data);
  return out;
}

// The steps as the manual states them, in doubles.
cv::Mat defined_by(const Look& look, const cv::Mat& image) {
  cv::Mat1d levels = image;
  for (double& level : levels) {
    level = std::pow(std::min(level * look.exposure / 255, 1.0), 1 / look.gamma);
    level = 255 * std::clamp((level - look.range_low) / look.range, 0.0, 1.0);
  }
  if (look.blur) cv::blur(levels, levels, {3, 3}, {-1, -1}, cv::BORDER_REPLICATE);
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    const double radius = cv::norm(cv::Point2d(level.pos()) - cv::Point2d(79.5, 47.5));
    *level *= 1 - look.vignette * (1 - std::exp(-0.5 * std::pow(radius / look.vignette_sigma, 2)));
  }
  if (look.mirror) cv::flip(levels, levels, 1);
  return levels;
}

TEST(PixelSteps, FollowTheirDefinitionAndAgreeOnEveryInstructionSet) {
  cv::RNG random(1);
  for (int trial = 0; trial < 16; ++trial) {
    const cv::Mat image = speckle(96, 160, trial + 1);
    Look look{.blur = (trial & 1) != 0, .mirror = (trial & 2) != 0};
    if ((trial & 4) != 0) look.vignette = trial == 4 ? 1 : random.uniform(0.0F, 1.0F);
    if ((trial & 8) != 0) {
      std::tie(look.exposure, look.gamma, look.range_low, look.range) =
          std::tuple(random.uniform(0.7F, 2.0F), random.uniform(0.4F, 2.0F), 0.1F, 0.8F);
    }
    look.vignette_sigma = random.uniform(25.0F, 50.0F);
    EXPECT_LE(cv::norm(cv::Mat1d(seen_with(look, image)), defined_by(look, image), cv::NORM_INF),
              look.changes_tones() ? 1.1 : 0.6)
        << trial;
    look.noise = trial % 3 * 5.0F;
    const cv::Mat expected = seen_with(look, image);
    test::for_each_form([&] { EXPECT_EQ(cv::norm(seen_with(look, image), expected), 0) << trial; });
  }
}

TEST(PixelSteps, NoiseHasItsDeviationAndClips) {
  const Look look{.noise = 8, .noise_seed = 5};
  cv::Scalar mean, deviation;
  cv::meanStdDev(seen_with(look, cv::Mat(96, 160, CV_8U, 100)), mean, deviation);
  EXPECT_NEAR(mean[0], 100, 0.3);
  EXPECT_NEAR(deviation[0], 8, 0.3);
  EXPECT_TRUE(
      cv::checkRange(seen_with(look, cv::Mat(96, 160, CV_8U, 255)), true, nullptr, 200, 256));
  EXPECT_TRUE(
      cv::checkRange(seen_with(look, cv::Mat::zeros(96, 160, CV_8U)), true, nullptr, 0, 50));
}

TEST(Composite, RoundsTheExactBlendAtAnyWidth) {
  test::for_each_form([] {
    for (const int width : {1, 31, 160, 333}) {
      const cv::Mat front = speckle(40, width, 1), mask = speckle(40, width, 2);
      const cv::Mat back = speckle(50, 400, 3)({5, 5, width, 40});
      const cv::Mat1d alpha = cv::Mat1d(mask) / 255;
      const cv::Mat exact = alpha.mul(cv::Mat1d(front)) + (1 - alpha).mul(cv::Mat1d(back));
      EXPECT_LE(cv::norm(cv::Mat1d(composite(front, mask, back)), exact, cv::NORM_INF), 0.5);
    }
  });
}

// One frame of 160x160 whose rows each show their number, with the person on columns 20 to 49.
class AugmenterTest : public testing::Test {
 protected:
  static constexpr AugmentSettings kGeometryOnly{.photometric = false, .vignette = 0};

  AugmenterTest() {
    fs::create_directories(folder / "rooms/kitchen");
    write_image(folder / "rooms/tall.png", cv::Mat(500, 90, CV_8U, 200));
    write_image(folder / "rooms/kitchen/tiny.PNG", cv::Mat(1, 3, CV_8UC3, cv::Scalar::all(220)));
    write_file(folder / "rooms/notes.txt", "not an image");
    backgrounds = std::make_shared<Backgrounds>(std::vector{folder / "rooms"});
    frame.record.label = {2, 1, 0.25, 0.5};
    frame.image.create(160, 160, CV_8U);
    for (int y = 0; y < 160; ++y) frame.image.row(y) = y;
    mask.colRange(20, 50) = 255;
    frame.mask = std::make_shared<PackedMask>(mask);
  }

  test::Scratch folder;
  std::shared_ptr<Backgrounds> backgrounds;
  PoseFrame frame;
  cv::Mat mask = cv::Mat::zeros(160, 160, CV_8U);
};

TEST_F(AugmenterTest, SwapsTheBackgroundCropsThePitchAndMirrorsTheLabelWithThePicture) {
  const Augmenter augmenter({frame}, backgrounds, kGeometryOnly, 1);
  std::set<int> tops, rooms;
  int mirrors = 0;
  cv::Mat1b sample(96, 160);
  for (int i = 0; i < 1000; ++i) {
    const PoseLabel label = augmenter.sample(0, i, sample.data);
    const bool mirror = label[kPoseY] < 0;
    ASSERT_EQ(label, (mirror ? PoseLabel{2, -1, 0.25, -0.5} : frame.record.label));
    if (mirror) cv::flip(sample, sample, 1);
    const int top = sample(0, 20);
    cv::Mat expected(96, 160, CV_8U, sample(0, 0));
    frame.image({20, top, 30, 96}).copyTo(expected.colRange(20, 50));
    ASSERT_EQ(cv::norm(sample, expected), 0);
    tops.insert(top);
    rooms.insert(sample(0, 0));
    mirrors += mirror ? 1 : 0;
  }
  EXPECT_EQ(tops.size(), 65U);
  EXPECT_THAT(rooms, testing::ElementsAre(200, 220));
  EXPECT_NEAR(mirrors, 500, 50);
  EXPECT_EQ(mirrored(mirrored(frame.record.label)), frame.record.label);
}

TEST_F(AugmenterTest, ASeedGivesTheSameSamplesOnAnyThreadsAndEpochsDiffer) {
  const auto draw = [&](uint64_t seed, uint64_t epoch, int threads) {
    const Augmenter augmenter({frame}, backgrounds, {}, seed);
    cv::Mat samples(64, Augmenter::kSampleBytes, CV_8U);
    std::vector<std::jthread> workers(threads);
    for (int t = 0; t < threads; ++t) {
      workers[t] = std::jthread([&, t] {
        for (int i = t; i < samples.rows; i += threads) augmenter.sample(epoch, i, samples.ptr(i));
      });
    }
    workers.clear();
    return samples;
  };
  const cv::Mat first = draw(1, 1, 1);
  EXPECT_EQ(cv::norm(first, draw(1, 1, 4)), 0);
  for (const cv::Mat& other : {draw(1, 2, 1), draw(2, 1, 1)}) {
    for (int i = 0; i < first.rows; ++i) EXPECT_GT(cv::norm(first.row(i), other.row(i)), 0);
  }
}

TEST_F(AugmenterTest, WithoutBackgroundsOnlyTheBackgroundDiffers) {
  const Augmenter with({frame}, backgrounds, {.mirror = false}, 1);
  const Augmenter without({frame}, nullptr, {.mirror = false}, 1);
  cv::Mat a(96, 160, CV_8U), b(96, 160, CV_8U);
  for (int i = 0; i < 50; ++i) {
    with.sample(0, i, a.data);
    without.sample(0, i, b.data);
    EXPECT_EQ(cv::norm(a.colRange(21, 49), b.colRange(21, 49)), 0);
    EXPECT_GT(cv::norm(a, b), 0);
  }
}

TEST_F(AugmenterTest, NamesAnEmptyFolderAndADamagedBackground) {
  fs::create_directory(folder / "empty");
  EXPECT_ERROR(Backgrounds({folder / "rooms", folder / "empty"}), "empty: holds no images");
  write_file(folder / "rooms/kitchen/bad.jpg", "JFIF");
  EXPECT_ERROR(Backgrounds({folder / "rooms"}), "bad.jpg: not a readable image");
}

TEST_F(AugmenterTest, TheCommandDrawsASheetAndSparesItsInputs) {
  write_image(folder / "a.png", frame.image);
  write_image(folder / "m.png", mask);
  write_file(folder / "labels.csv", "file,mask,x,y,z,phi\na.png,m.png,2,1,0,0\n");
  const auto preview = [&](const char* name) {
    return test::tagalong({"augment", folder.path(), "--camera", "himax", "--backgrounds",
                           folder / "rooms", "--samples", "3", "--out", folder / name})
        .status;
  };
  ASSERT_EQ(preview("sheet.png"), 0);
  EXPECT_EQ(read_grey(folder / "sheet.png").cols / 160, 4);
  EXPECT_EQ(preview("m.png"), 2);
}

}  // namespace
}  // namespace tagalong
