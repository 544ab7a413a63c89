#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/trackers/hog.hpp"
#include "tests/support/kernel_forms.hpp"
#include "tests/support/pocket_kernel_checks.hpp"
#include "tests/support/workspace.hpp"

namespace tagalong {
namespace {

TEST(PocketKernels, MatchTheirDefinitions) {
  test::for_each_form([] {
    for (uint32_t seed = 1; seed <= 60; ++seed)
      ASSERT_STREQ(test::first_differing_kernel(seed), nullptr) << seed;
  });
}

// The strongest bin in the middle of a window whose brightness rises towards `degrees`.
int strongest_bin(int bins, double degrees) {
  std::vector<uint8_t> ramp(16 * 16);
  const double angle = degrees * M_PI / 180;
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x)
      ramp[y * 16 + x] =
          std::lround(128 + 11 * ((x - 8) * std::cos(angle) + (y - 8) * std::sin(angle)));
  }
  const HogLayout layout{8, 8, 8, bins};
  test::Prepared<HogRows> hog(layout, 1);
  std::vector<int16_t> features(layout.features());
  hog.describe({ramp.data(), 16, 16, 16}, {4, 4, 8, 8}, features.data());
  return static_cast<int>(std::max_element(features.begin(), features.end()) - features.begin());
}

TEST(Hog, AGradientVotesForItsOwnDirectionWhateverItsSign) {
  for (int bins = 1; bins <= 9; ++bins) {
    for (int bin = 0; bin < 2 * bins; ++bin)
      EXPECT_EQ(strongest_bin(bins, 180.0 * bin / bins), bin % bins) << bins;
  }
}

TEST(Hog, ThePapersConfigurationsHaveTheirSizesAndNormalisedBlocks) {
  std::vector<uint8_t> stripes(40 * 40);
  for (size_t i = 0; i < stripes.size(); ++i) stripes[i] = i % 4 < 2 ? 0 : 240;
  const int cases[][3] = {{1, 1, 12 * 14}, {2, 2, 6 * 7},  {2, 1, 11 * 13},
                          {3, 1, 10 * 12}, {4, 1, 9 * 11}, {4, 2, 5 * 6}};
  for (const auto& [block, stride, blocks] : cases) {
    const HogLayout layout{24, 28, 2, 4, block, stride, 16};
    ASSERT_EQ(layout.features(), blocks * block * block * 4);
    test::Prepared<HogRows> hog(layout, layout.columns());
    std::vector<int16_t> features(layout.features());
    hog.describe({stripes.data(), 40, 40, 40}, {4, 4, 24, 28}, features.data());
    const double per_block = std::accumulate(features.begin(), features.end(), 0.0) / blocks;
    EXPECT_NEAR(per_block, 256.0 * 240 / (240 + 16), block * block) << block;
  }
}

TEST(Hog, RefusesALayoutThatDoesNotTileItsWindow) {
  EXPECT_FALSE((HogLayout{25, 28}).check().ok());
  EXPECT_FALSE((HogLayout{24, 28, 2, 4, 4, 3}).check().ok());
  EXPECT_FALSE((HogLayout{24, 28, 0}).check().ok());
}

}  // namespace
}  // namespace tagalong
