#include "core/trackers/kcf.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/core/tracker_fixture.hpp"
#include "tests/support/kernel_forms.hpp"

namespace tagalong::test {
namespace {

[[maybe_unused]] constinit Kcf needs_no_static_constructor;

TEST(Kcf, TracksWithEveryFeatureAndKernel) {
  std::vector<std::array<uint32_t, 5>> ends;
  for (const auto features : {KcfFeatures::kRaw, KcfFeatures::kHog}) {
    for (const auto kernel : {KcfKernel::kLinear, KcfKernel::kPolynomial, KcfKernel::kGaussian}) {
      KcfSettings settings;
      settings.features = features;
      settings.kernel = kernel;
      const auto end = expect_to_follow(own<Kcf>(settings)->tracker());
      EXPECT_THAT(ends, testing::Not(testing::Contains(end))) << "an option made no difference";
      ends.push_back(end);
    }
  }
}

TEST(Kcf, TracksOnEveryGrid) {
  for (const int cells : {16, 24, 32}) {
    for (const int pixels : {2, 4}) {
      KcfSettings settings;
      settings.cells = cells;
      settings.cell_pixels = pixels;
      expect_to_follow(own<Kcf>(settings)->tracker());
    }
  }
}

TEST(Kcf, GivesTheSameBoxesInEveryKernelForm) {
  const auto expected = expect_to_follow(own<Kcf>(KcfSettings{})->tracker());
  for_each_form([&] { EXPECT_EQ(expect_to_follow(own<Kcf>(KcfSettings{})->tracker()), expected); });
}

TEST(Kcf, KeepsTheSizeWhenScaleIsOff) {
  KcfSettings settings;
  settings.estimate_scale = false;
  expect_fixed_size(own<Kcf>(settings)->tracker());
}

TEST(Kcf, RefusesBadSettingsByName) {
  const auto expect_refusal = [](const char* name, void (*spoil)(KcfSettings&)) {
    KcfSettings settings;
    spoil(settings);
    EXPECT_THAT(refusal<Kcf>(settings), testing::HasSubstr(name));
  };
  expect_refusal("cells", [](KcfSettings& s) { s.cells = 20; });
  expect_refusal("cell_pixels", [](KcfSettings& s) { s.cell_pixels = 3; });
  expect_refusal("padding", [](KcfSettings& s) { s.padding = NAN; });
  expect_refusal("learning_rate", [](KcfSettings& s) { s.learning_rate = -1; });
  expect_refusal("lose_below", [](KcfSettings& s) { s.loss.lose_below = 0.99F; });
  expect_refusal("extra_searches", [](KcfSettings& s) { s.loss.extra_searches = 17; });
  expect_refusal("workspace", [](KcfSettings&) {});
}

}  // namespace
}  // namespace tagalong::test
