#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "core/network/pose.hpp"

namespace tagalong::network {
namespace {

constexpr Camera kCamera{160, 96, 90, 90, 80, 48};
constexpr Pose kAhead{{1.5F, 0.5F, 0.25F}, 0.3F};

template <class Brightness>
Sighting sight(const Pose& pose, Brightness brightness) {
  std::vector<uint8_t> pixels(160 * 96);
  for (int i = 0; i < 160 * 96; ++i) {
    pixels[i] = static_cast<uint8_t>(std::clamp<double>(brightness(i % 160, i / 160), 0, 255));
  }
  return sighting_of(pose, {pixels.data(), 160, 96, 160}, kCamera);
}

double squares(int x, int y) { return (x / 10 + y / 10) % 2 * 100; }

TEST(PoseSighting, PutsTheBoxAroundTheHead) {
  const Sighting sighting = sight(kAhead, squares);
  ASSERT_TRUE(sighting.found);
  EXPECT_FLOAT_EQ(sighting.box.centre_x(), 50);
  EXPECT_FLOAT_EQ(sighting.box.centre_y(), 33);
  EXPECT_FLOAT_EQ(sighting.box.width, 30);
  EXPECT_EQ(sighting.position.y, 0.5F);
  EXPECT_EQ(sighting.facing, 0.3F);
  EXPECT_TRUE(sighting.has_facing);
  EXPECT_EQ(sighting.confidence, kMaxPoseConfidence);
  const Sighting faint = sight(kAhead, [](int x, int y) { return squares(x, y) / 20; });
  EXPECT_TRUE(faint.found);
  EXPECT_LT(faint.confidence, kMaxPoseConfidence);
}

TEST(PoseSighting, SeesNobodyInBlankOrCoveredFrames) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  for (const double grain : {0, 1, 3, 10, 40}) {
    for (int trial = 0; trial < 10; ++trial) {
      const auto glow = [&](int x, int y) {
        return trial * 28 * std::exp(-std::pow(std::hypot(x - 80, y - 48) / 70, 2) / 2);
      };
      EXPECT_FALSE(
          sight(kAhead, [&](int x, int y) { return glow(x, y) + grain * noise(random); }).found)
          << grain << ' ' << trial;
    }
  }
  EXPECT_FALSE(sight(kAhead, [](int x, int) { return 1.5 * x; }).found);
  EXPECT_FALSE(sight(kAhead, [](int x, int y) { return x * x % 23 + y * y % 17; }).found);
  EXPECT_FALSE(sight(kAhead, [](int x, int y) { return x < 95 ? 5 : squares(x, y); }).found);
}

TEST(PoseSighting, SeesNobodyAtAnImpossiblePosition) {
  for (const Vector3 head : {Vector3{-1, 0, 0},
                             {0.1F, 0, 0},
                             {40, 0, 0},
                             {1, 1.5F, 0},
                             {1, 0, -1},
                             {NAN, 0, 0},
                             {1, NAN, 0},
                             {1, 0, INFINITY}}) {
    EXPECT_FALSE(sight({head, 0}, squares).found) << head.x << ' ' << head.y << ' ' << head.z;
  }
  EXPECT_FALSE(sight({kAhead.head, NAN}, squares).found);
}

}  // namespace
}  // namespace tagalong::network
