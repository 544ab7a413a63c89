#include "core/image/camera_map.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace tagalong {
namespace {

constexpr Camera kHimax{160, 96, 90, 90, 80, 48};

std::vector<uint8_t> mapped(const Camera& from, const Camera& to,
                            const std::vector<uint8_t>& pixels) {
  CameraMap map;
  Arena sizing;
  (void)map.init(from, to, sizing);
  std::vector<uint8_t> memory(sizing.needed());
  Arena arena(memory.data(), memory.size());
  EXPECT_TRUE(map.init(from, to, arena).ok());
  std::vector<uint8_t> out(to.width * to.height);
  map.apply({pixels.data(), from.width, from.height, from.width}, out.data());
  return out;
}

// A world whose brightness depends on direction alone, and changes by up to 9 levels a pixel.
std::vector<uint8_t> photograph(const Camera& camera) {
  std::vector<uint8_t> pixels;
  for (int y = 0; y < camera.height; ++y) {
    for (int x = 0; x < camera.width; ++x) {
      const Vector3 ray = camera.ray({x + 0.5F, y + 0.5F});
      pixels.push_back(
          std::lround(128 + 60 * std::sin(13 * ray.y) + 60 * std::sin(11 * ray.z + 1)));
    }
  }
  return pixels;
}

TEST(CameraMap, CopiesBetweenEqualCameras) {
  EXPECT_EQ(mapped(kHimax, kHimax, photograph(kHimax)), photograph(kHimax));
}

TEST(CameraMap, ShowsWhatTheOtherCameraWouldSee) {
  const Camera barrel{640, 480, 300, 310, 330, 235, -0.2F, 0.05F, 0.002F, -0.001F};
  const Camera himax_lens{160, 96, 92.7F, 92.5F, 80, 47, -0.1F, 0.05F, 0, 0, -0.01F};
  const std::pair<Camera, Camera> pairs[] = {{{160, 160, 90, 90, 80, 80}, kHimax},
                                             {{324, 244, 170, 175, 165, 120}, kHimax},
                                             {{1280, 720, 600, 600, 640, 360}, kHimax},
                                             {barrel, kHimax},
                                             {barrel, himax_lens}};
  for (const auto& [from, to] : pairs) {
    const auto actual = mapped(from, to, photograph(from));
    const auto expected = photograph(to);
    for (size_t i = 0; i < actual.size(); ++i)
      ASSERT_NEAR(actual[i], expected[i], 3) << from.width << ' ' << i;
  }
}

TEST(CameraMap, AveragesDetailThatItCannotShow) {
  for (const float k1 : {0.0F, -0.1F}) {
    const Camera fine{640, 480, 333, 333, 320, 240, k1};
    std::vector<uint8_t> stripes(640 * 480);
    for (size_t i = 0; i < stripes.size(); ++i) stripes[i] = i % 2 * 200;
    for (const uint8_t pixel : mapped(fine, kHimax, stripes)) ASSERT_NEAR(pixel, 100, 51) << k1;
  }
}

// This lens polynomial turns back well inside the wider camera's view.
TEST(CameraMap, RepeatsTheEdgeBeyondANarrowLens) {
  const Camera narrow{128, 96, 300, 300, 64, 48, -1.0F};
  std::vector<uint8_t> ramp(128 * 96);
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = i % 128;
  const auto out = mapped(narrow, kHimax, ramp);
  for (int x = 0; x < 50; ++x) {
    EXPECT_EQ(out[48 * 160 + x], 0);
    EXPECT_EQ(out[48 * 160 + 159 - x], 127);
  }
}

TEST(CameraMap, StaysInsideTheImageForAnyLens) {
  for (const float term : {-1e30F, -5.0F, 40.0F, 1e30F}) {
    const Camera wild{9, 7, 0.5F, 2, 0, 7, term, 0, term / 2};
    EXPECT_EQ(mapped(wild, kHimax, std::vector<uint8_t>(63, 9)), std::vector<uint8_t>(160 * 96, 9));
    EXPECT_EQ(mapped(kHimax, wild, std::vector<uint8_t>(160 * 96, 9)), std::vector<uint8_t>(63, 9));
  }
}

}  // namespace
}  // namespace tagalong
