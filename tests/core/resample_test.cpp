#include "core/image/resample.hpp"

#include <cmath>
#include <random>
#include <vector>

#include "core/kernels/interpolate.hpp"
#include "tests/support/kernel_forms.hpp"

namespace tagalong {
namespace {

std::vector<uint8_t> noise(size_t count, std::mt19937& random) {
  std::vector<uint8_t> bytes(count);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

TEST(Resample, CopiesAtUnitScaleAndRepeatsTheEdge) {
  const uint8_t pixels[] = {10, 20, 30, 99, 40, 50, 60, 99};
  std::vector<uint8_t> out(15);
  resample({pixels, 3, 2, 4}, {-1, 0, 5, 3}, 5, 3, out.data());
  EXPECT_EQ(out,
            (std::vector<uint8_t>{10, 10, 20, 30, 30, 40, 40, 50, 60, 60, 40, 40, 50, 60, 60}));
}

TEST(Resample, KeepsARampInPlaceAtEveryScale) {
  std::vector<uint8_t> ramp(256 * 4);
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<uint8_t>(i);
  for (const float step : {0.3F, 1.0F, 1.7F, 2.5F, 7.0F}) {
    uint8_t out[24];
    resample({ramp.data(), 256, 4, 256}, {20.25F, 0, 24 * step, 1}, 24, 1, out);
    for (int x = 0; x < 24; ++x) EXPECT_NEAR(out[x], 19.75 + (x + 0.5) * step, 1.0) << step;
  }
}

TEST(Resample, StaysInsideTheImageForAnyRegion) {
  const std::vector<uint8_t> flat(7 * 5, 77);
  for (const float start : {-1e30F, -9000.0F, -3.5F, 6.9F, 1e30F, NAN}) {
    for (const float size : {-4.0F, 0.0F, 0.01F, 9.0F, 1e30F, NAN}) {
      for (const int samples : {1, 20}) {
        std::vector<uint8_t> out(samples * samples);
        resample({flat.data(), 7, 5, 7}, {start, start, size, size}, samples, samples, out.data());
        EXPECT_EQ(out, std::vector<uint8_t>(out.size(), 77));
      }
    }
  }
}

TEST(InterpolateKernel, MatchesItsDefinition) {
  test::for_each_form([] {
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
      const int count = static_cast<int>(random() % 40) + 1;
      const auto position = static_cast<int32_t>(random() % (5 << 16));
      const auto advance = static_cast<int32_t>(trial % 9 == 0 ? 2 << 16 : random() % (3 << 16));
      const int step = trial % 3 + 1;
      const size_t bytes = (((position + (count - 1) * advance) >> 16) + 1) * step + 1;
      const auto above = noise(bytes, random);
      const auto below = noise(bytes, random);
      const kernels::RowPair rows{above.data(), below.data(), step, trial % kernels::kFullWeight};
      std::vector<uint8_t> expected(count);
      std::vector<uint8_t> actual(count);
      kernels::plain::interpolate_row(rows, position, advance, count, expected.data());
      kernels::fast::interpolate_row(rows, position, advance, count, actual.data());
      ASSERT_EQ(actual, expected);
    }
  });
}

}  // namespace
}  // namespace tagalong
