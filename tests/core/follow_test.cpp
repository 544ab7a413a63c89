#include <cmath>

#include "core/follow/box_perceiver.hpp"
#include "tests/support/workspace.hpp"

namespace tagalong {
namespace {

constexpr float kFocal = 116.9F;  // 57.4 degrees across 128 pixels
constexpr Camera kCamera{128, 96, kFocal, kFocal, 64, 48};

struct FixedBox final : Tracker {
  Status start(const GreyView& /*image*/, const Box& /*box*/) override { return {}; }
  Track update(const GreyView& /*image*/) override { return {true, box, 1}; }
  Box box = Box::around(64, 48, 24, 28);
};

// A smooth texture, `shift` pixels to the left and `rise` up.
std::vector<uint8_t> texture(float shift, float rise = 0, float gain = 1) {
  std::vector<uint8_t> pixels(128 * 96);
  for (int i = 0; i < 128 * 96; ++i) {
    const float x = i % 128 + shift, y = std::floor(i / 128.0F) + rise;
    pixels[i] =
        std::lround(gain * (120 + 9 * std::sin(0.9F * x + 0.3F * y) +
                            14 * std::sin(0.37F * x - 0.5F * y) + 20 * std::sin(0.13F * x)));
  }
  return pixels;
}

class Ranging : public testing::Test {
 protected:
  Sighting see(const RangeSettings& settings, const std::vector<uint8_t>& right = {}) {
    test::Prepared<BoxPerceiver> perceiver(static_cast<Tracker*>(&tracker), kCamera, settings);
    return perceiver.perceive({image, {right.data(), 128, 96, 128}});
  }

  FixedBox tracker;
  std::vector<uint8_t> left = texture(0);
  GreyView image{left.data(), 128, 96, 128};
};

TEST_F(Ranging, AgreesWithThePapersAnglePerPixelNearTheCentre) {
  const float per_pixel = 57.4F * math::kPi / 180 / 128;
  for (const float offset : {-10.0F, -3.0F, 4.0F, 10.0F}) {
    tracker.box = Box::around(64 - offset, 48 - offset, 24, 28);
    const Sighting sighting = see({0.5F});
    // The paper spreads the field evenly, which at this field of view is 8.5% short at the centre.
    const float paper_range = 0.5F / std::tan(28 * per_pixel);
    EXPECT_NEAR(sighting.bearing(), offset * per_pixel, 0.5F * math::kPi / 180);
    EXPECT_NEAR(sighting.range(), paper_range, 0.09F * paper_range);
    EXPECT_NEAR(sighting.position.z, paper_range * std::tan(offset * per_pixel), 0.01F);
  }
  tracker.box = Box::around(0, 48, 24, 28);
  EXPECT_NEAR(see({0.5F}).bearing(), 64 * per_pixel, 1e-3F) << "and exactly at the edge";
}

TEST_F(Ranging, AGivenBoxOfUnknownHeightStartsAtTheStatedDistance) {
  test::Prepared<BoxPerceiver> perceiver(static_cast<Tracker*>(&tracker), kCamera,
                                         RangeSettings{0.5F, 0, 3});
  ASSERT_TRUE(perceiver.start(image, tracker.box).ok());
  EXPECT_FLOAT_EQ(perceiver.perceive({image, {}}).range(), 3);
  tracker.box = tracker.box.scaled(2);
  EXPECT_FLOAT_EQ(perceiver.perceive({image, {}}).range(), 1.5F);
}

TEST_F(Ranging, StereoResolvesFractionsOfAPixelDespiteOffsetAndExposure) {
  for (const float disparity : {2.5F, 3.3F, 4.0F, 7.8F}) {
    const Sighting sighting =
        see({0.5F, 0, 2, {0.06F, 9.2F, -1.4F}}, texture(9.2F + disparity, -1.4F, 0.8F));
    ASSERT_EQ(sighting.range_source, RangeSource::kStereo);
    EXPECT_NEAR(kFocal * 0.06F / sighting.range(), disparity, 0.2F);
  }
}

TEST_F(Ranging, AFarOrMissingMatchNeverPullsTheDroneForward) {
  const RangeSettings rig{0.5F, 0, 2, {0.06F}};
  for (const auto& right : {texture(1), std::vector<uint8_t>(128 * 96, 9)}) {
    EXPECT_NEAR(see(rig, right).range(), 0.5F * kFocal / 28, 1e-3F);
  }
  EXPECT_FALSE(see({0.5F, 0, 2, {0.06F}, true}, std::vector<uint8_t>(128 * 96, 9)).found);
}

TEST(Camera, RayUndoesProjectionThroughALens) {
  const Camera lens{324,      244,   185.5F,  185.1F,   160.1F,  120,
                    -0.0995F, 0.05F, 0.0004F, -0.0008F, -0.0473F};
  const Vector3 ray = lens.ray(lens.project({2, 1.2F, -0.7F}));
  EXPECT_NEAR(ray.y, 0.6F, 1e-4F);
  EXPECT_NEAR(ray.z, -0.35F, 1e-4F);
}

TEST(Frame, APixelHasOnePlaceInGreyAndUyvyWithPaddedRows) {
  std::vector<uint8_t> grey(340 * 244), uyvy(660 * 244);
  grey[200 * 340 + 300] = uyvy[200 * 660 + 2 * 300 + 1] = 255;
  EXPECT_EQ(view_frame(grey.data(), 324, 244, 340, PixelFormat::kGrey).image.at(300, 200), 255);
  EXPECT_EQ(view_frame(uyvy.data(), 324, 244, 660, PixelFormat::kUyvy).image.at(300, 200), 255);
  EXPECT_FALSE(view_frame(uyvy.data(), 324, 244, 340, PixelFormat::kUyvy).image.valid());
}

}  // namespace
}  // namespace tagalong
