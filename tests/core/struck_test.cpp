#include "core/trackers/struck.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/kernels/compare.hpp"
#include "tests/core/tracker_fixture.hpp"

namespace tagalong::test {
namespace {

[[maybe_unused]] constinit Struck needs_no_static_constructor;

TEST(Struck, TracksWithTheDefaults) { expect_to_follow(own<Struck>(StruckSettings{})->tracker()); }

TEST(Struck, TracksWithEveryCombinationOfFeatures) {
  std::vector<std::array<uint32_t, 5>> ends;
  for (int set = 1; set < 16; ++set) {
    SCOPED_TRACE(set);
    StruckSettings settings = light_struck();
    settings.features = {(set & 1) != 0, (set & 2) != 0, (set & 4) != 0, (set & 8) != 0};
    const auto end = expect_to_follow(own<Struck>(settings)->tracker());
    EXPECT_THAT(ends, testing::Not(testing::Contains(end))) << "a feature made no difference";
    ends.push_back(end);
  }
}

TEST(Struck, KeepsTheSizeWhenScaleIsOff) {
  StruckSettings settings = light_struck();
  settings.estimate_scale = false;
  expect_fixed_size(own<Struck>(settings)->tracker());
}

TEST(Struck, RefusesBadSettingsByName) {
  const auto expect_refusal = [](const char* name, void (*spoil)(StruckSettings&)) {
    StruckSettings settings;
    spoil(settings);
    EXPECT_THAT(refusal<Struck>(settings), testing::HasSubstr(name));
  };
  expect_refusal("feature", [](StruckSettings& s) { s.features = {false, false, false, false}; });
  expect_refusal("budget", [](StruckSettings& s) { s.budget = 3; });
  expect_refusal("slack_cost", [](StruckSettings& s) { s.slack_cost = NAN; });
  expect_refusal("revisits", [](StruckSettings& s) { s.revisits = -1; });
  expect_refusal("learning_interval", [](StruckSettings& s) { s.learning_interval = 0; });
  expect_refusal("workspace", [](StruckSettings&) {});
}

class Svm : public testing::Test {
 protected:
  static constexpr float kLosses[] = {0, 0.3F, 0.6F, 1, 1};
  static constexpr int kCandidates = std::size(kLosses);

  void reserve(int budget, float slack_cost) {
    Arena arena(memory_.data(), memory_.size());
    svm_.reserve({layout_, kLosses, kCandidates, budget, slack_cost}, arena);
    ASSERT_TRUE(arena.status().ok());
    svm_.clear();
  }

  void learn_noise(int revisits) {
    uint8_t* const pattern = svm_.next_pattern();
    for (int i = 0; i < kCandidates * layout_.length; ++i) pattern[i] = random_() % 32;
    svm_.learn(revisits);
  }

  FeatureLayout layout_{{.raw = false, .haar = true, .histogram = true, .gradient = false}};
  std::vector<uint8_t> memory_ = std::vector<uint8_t>(1 << 18);
  std::minstd_rand random_{1};
  StructuredSvm svm_;
};

TEST_F(Svm, ReachesTheMarginThatTheLossAsksFor) {
  reserve(20, 1000);
  learn_noise(30);
  const float truth = svm_.score(svm_.features(0, 0));
  for (int i = 1; i < kCandidates; ++i) {
    const float lead = truth - svm_.score(svm_.features(0, i));
    EXPECT_GE(lead, kLosses[i] - 1e-3F);
    if (kLosses[i] == 1) {
      EXPECT_NEAR(lead, 1, 1e-3F);
    }
  }
}

TEST_F(Svm, KeepsItsBudgetItsConstraintsAndItsGradients) {
  for (const auto& [budget, slack_cost] : {std::pair{4, 100.0F}, {9, 0.5F}, {30, 100.0F}}) {
    reserve(budget, slack_cost);
    for (int frame = 0; frame < 40; ++frame) {
      learn_noise(frame % 4);
      ASSERT_LE(svm_.size(), budget);
      std::map<int, float> sums;
      for (int i = 0; i < svm_.size(); ++i) {
        const auto& [pattern, candidate, gradient] = svm_.support(i);
        sums[pattern] += svm_.coefficient(i);
        ASSERT_LE(svm_.coefficient(i), candidate == 0 ? slack_cost + 1e-5F : 0);
        ASSERT_NEAR(gradient, -kLosses[candidate] - svm_.score(svm_.features(pattern, candidate)),
                    1e-3F);
      }
      for (const auto& [pattern, sum] : sums) ASSERT_NEAR(sum, 0, 1e-3F);
    }
    EXPECT_GE(svm_.size(), budget - 2);
  }
}

// A box's features are the same whether it is the middle of a map or a shift within another.
TEST(FeatureMap, ReadsAShiftLikeTheShiftedBox) {
  const FeatureLayout layout({true, true, true, true});
  std::vector<uint8_t> memory(1 << 18);
  Arena arena(memory.data(), memory.size());
  FeatureMap map;
  map.reserve(layout, 8, arena);
  TrackerScene scene;
  const GreyView image = scene.draw(kTarget);
  std::vector<uint8_t> shifted(layout.length);
  std::vector<uint8_t> centred(layout.length);
  map.build(image, {40, 30, 32, 32}, 8);
  map.read(5, -3, shifted.data());
  map.build(image, {50, 24, 32, 32}, 2);
  map.read(0, 0, centred.data());
  for (int i = 0; i < layout.length; ++i) {
    ASSERT_LE(shifted[i], kernels::kMaxFeature);
    ASSERT_NEAR(shifted[i], centred[i], 2) << i;
  }
}

}  // namespace
}  // namespace tagalong::test
