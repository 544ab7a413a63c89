#include "core/trackers/pocket.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "core/base/checksum.hpp"
#include "core/trackers/detector_start.hpp"
#include "tests/support/workspace.hpp"

namespace tagalong {
namespace {

PocketModel shipped() {
  PocketModel model;
  EXPECT_TRUE(model.read(kShippedPocketModel, kShippedPocketModelSize).ok());
  return model;
}

std::vector<uint8_t> noise(size_t count, std::mt19937& random) {
  std::vector<uint8_t> bytes(count);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

TEST(Pocket, NoFrameOrBoxMakesItReadOutOfBounds) {
  std::mt19937 random(1);
  // With this threshold every window is accepted, so tracking wanders to every edge and size.
  PocketSettings settings;
  settings.threshold_shift = -1000;
  test::Prepared<PocketTracker> tracker(shipped(), settings);
  const int sizes[][2] = {{1, 1}, {23, 96}, {24, 28}, {77, 101}, {160, 27}, {400, 30}, {25, 150}};
  for (const auto& [width, height] : sizes) {
    const auto pixels = noise(width * height, random);
    const GreyView image{pixels.data(), width, height, width};
    const bool fits = width >= 24 && height >= 28;
    EXPECT_EQ(tracker.judge(tracker.detect(image)).found, fits);
    for (const Box& box : {Box{-122.5F, -9.5F, 123, 112}, Box{0.68F, 0.68F, 2.5F, 2.5F},
                           Box{-4000, -4000, 8000, 8000}}) {
      EXPECT_EQ(tracker.start(image, box).ok(), fits);
      for (int frame = 0; frame < 3; ++frame) {
        const Track track = tracker.update(image);
        EXPECT_TRUE(!track.found || (fits && track.box.height <= height + 1e-3F));
      }
    }
  }
  EXPECT_FALSE(tracker.update({}).found);
}

TEST(Pocket, SeesNobodyInFlatOrNoisyFrames) {
  std::mt19937 random(2);
  test::Prepared<PocketTracker> tracker(shipped(), PocketSettings());
  for (const int level : {0, 20, 128, 250}) {
    for (const int spread : {1, 6}) {
      auto pixels = noise(128 * 96, random);
      for (uint8_t& pixel : pixels) pixel = level + pixel % spread;
      EXPECT_FALSE(tracker.judge(tracker.detect({pixels.data(), 128, 96, 128})).found) << level;
    }
  }
}

TEST(PocketScanner, ScoresEachWindowAsIfOnItsOwnAcrossStrips) {
  std::mt19937 random(3);
  const auto pixels = noise(300 * 32, random);
  const GreyView image{pixels.data(), 300, 32, 300};
  const PocketModel model = shipped();
  test::Prepared<PocketScanner> scanner(model);
  test::Prepared<HogRows> hog(model.header.layout, 12);
  const WindowGrid grid = scanner.grid_in(bounds_of(image), 1);
  int visited = 0;
  scanner.scan(image, grid, [&](int first, int row, const int32_t* sums, int count) {
    for (int i = 0; i < count; ++i, ++visited) {
      int16_t features[672];
      hog.describe(image, scanner.window(grid, first + i, row), features);
      ASSERT_EQ(sums[i], std::inner_product(features, features + 672, model.weights, 0));
    }
  });
  EXPECT_EQ(visited, 139 * 3);
  EXPECT_EQ(scanner.grid_in({0, 0, 96, 56}, 1).columns * scanner.grid_in({0, 0, 96, 56}, 1).rows,
            555);
}

TEST(PocketModel, RefusesDamageAndSurvivesAnyHeaderWithAGoodChecksum) {
  std::vector<uint32_t> words(kShippedPocketModelSize / 4);
  const auto restore = [&] {
    std::memcpy(words.data(), kShippedPocketModel, kShippedPocketModelSize);
  };
  PocketModel model;
  restore();
  for (const size_t bytes : {size_t{0}, size_t{40}, kShippedPocketModelSize - 4})
    EXPECT_FALSE(model.read(words.data(), bytes).ok());
  words[500] ^= 1;
  EXPECT_STREQ(model.read(words.data(), kShippedPocketModelSize).reason(),
               "the model is damaged: wrong checksum");

  std::mt19937 random(4);
  const auto pixels = noise(40 * 40, random);
  int refused = 0;
  for (size_t field = 1; field < 24; ++field) {
    for (const uint32_t value : {0U, 3U, 0x7FC00000U, 0x7FFFFFFFU, 0x80000000U, 0x461C0000U}) {
      restore();
      words[field] = value;
      words.back() = crc32(words.data(), kShippedPocketModelSize - 4);
      if (!model.read(words.data(), kShippedPocketModelSize).ok()) {
        ++refused;
        continue;
      }
      test::Prepared<PocketTracker> tracker(model, PocketSettings());
      EXPECT_TRUE(math::within(tracker.update({pixels.data(), 40, 40, 40}).confidence, 0.0F, 1.0F));
    }
  }
  EXPECT_GT(refused, 60);
}

struct Scripted final : Tracker {
  Status start(const GreyView& /*image*/, const Box& /*box*/) override {
    ++starts;
    sees = true;
    return {};
  }
  Track update(const GreyView& /*image*/) override { return {sees, {1, 2, 3, 4}, 1}; }

  bool sees = false;
  int starts = 0;
};

TEST(DetectorStart, StartsTheTrackerFromASettledDetectionAndAgainAfterALongLoss) {
  Scripted detector, tracker;
  DetectorStart both(detector, tracker);
  const auto run = [&](int frames) {
    while (frames-- > 0) both.update({});
    return tracker.starts;
  };
  EXPECT_EQ(run(5), 0);
  detector.sees = true;
  EXPECT_EQ(run(2), 0);
  EXPECT_EQ(run(1), 1);
  EXPECT_EQ(detector.starts, 1) << "the detector forgets its lock at the hand-over";
  EXPECT_EQ(run(19), 1);
  tracker.sees = false;
  EXPECT_EQ(run(5), 1);
  EXPECT_EQ(run(10), 2);

  ASSERT_TRUE(both.start({}, {}).ok());
  tracker.sees = false;
  EXPECT_EQ(run(50), 3) << "a box that the user chose is never swapped for a stranger's head";
}

}  // namespace
}  // namespace tagalong
