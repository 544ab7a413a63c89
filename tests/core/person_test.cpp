#include <cmath>
#include <random>

#include "core/follow/person_perceiver.hpp"
#include "tests/support/workspace.hpp"

namespace tagalong::test {
namespace {

using network::Mark;

network::PersonModel shipped() {
  network::PersonModel model;
  EXPECT_TRUE(model.open(kShippedPersonModel, kShippedPersonModelSize).ok());
  return model;
}

TEST(Marks, KeepTheLikeliestOfEachHeadInOrder) {
  network::Marks marks;
  for (int i = 0; i < 12; ++i) marks.add({1.0F * (i * 5 % 12), {40.0F * i, 10}, 50});
  marks.add({20, {3, 10}, 50});
  marks.add({15, {5, 12}, 50});
  std::vector<float> evidence;
  for (const Mark& mark : marks) evidence.push_back(mark.evidence);
  EXPECT_EQ(evidence, (std::vector<float>{20, 11, 10, 9, 8, 7, 6, 5}));
}

TEST(Anchor, ReadsBackWhatItWrote) {
  const Mark mark{1.5F, {70, 31}, 83, -0.6F, 0.8F};
  for (const network::Anchor& anchor :
       {network::cell_anchor(4, 2), network::crop_anchor({0, {66, 35}, 70})}) {
    float values[network::kMarkValues];
    anchor.values(mark, values);
    EXPECT_LT(separation(mark, anchor.mark(values)), 1e-5F);
    EXPECT_EQ(anchor.mark(values).rightward, 0.8F);
  }
}

TEST(PersonPerceiver, SurvivesAnyCameraFrameAttitudeAndBox) {
  std::mt19937 random(1);
  const auto within = [&](float low, float high) {
    return std::uniform_real_distribution<float>(low, high)(random);
  };
  for (const auto& [width, height] : {std::pair(1, 1), {7, 300}, {77, 101}, {160, 96}, {2000, 9}}) {
    const float focal = width * within(0.4F, 3);
    Prepared<PersonPerceiver> perceiver(
        shipped(), Camera{width, height, focal, focal, width / 2.0F, height / 2.0F},
        PersonSettings());
    std::vector<uint8_t> pixels(width * height);
    const GreyView image{pixels.data(), width, height, width};
    for (int i = 0; i < 12; ++i) {
      for (uint8_t& pixel : pixels) pixel = i % 3 == 0 ? 0 : random();
      if (i == 4)
        (void)perceiver.start(image,
                              {within(-5, width / 2.0F), -1, within(6, 200), within(2, 200)});
      const Attitude attitude{within(-4, 4), i == 7 ? NAN : within(-4, 4), within(-1e3F, 1e3F)};
      const Sighting seen = perceiver.perceive(
          {image, {}, static_cast<int64_t>(random()) << (i % 30), true, attitude});
      EXPECT_TRUE(
          std::isfinite(seen.position.x + seen.position.y + seen.position.z + seen.confidence));
      EXPECT_FALSE(seen.found && i % 3 == 0) << "nobody is in a black frame";
    }
    EXPECT_FALSE(perceiver.perceive({{pixels.data(), width, height + 1, width}, {}}).found);
  }
}

TEST(Wardrobe, ExcusesExposureButNotOtherClothes) {
  const auto dressed = [](int hair, int shirt, int trousers) {
    std::vector<uint8_t> pixels(60 * 90);
    for (size_t i = 0; i < pixels.size(); ++i)
      pixels[i] = i / 60 < 18 ? hair : i / 60 < 48 ? shirt : trousers;
    return Outfit({pixels.data(), 60, 90, 60}, {0, {30, 10}, 50, 1, 0});
  };
  Wardrobe wardrobe;
  wardrobe.learn(dressed(30, 160, 60));
  EXPECT_LT(wardrobe.difference(dressed(39, 208, 78)), 0.12F);
  EXPECT_GT(wardrobe.difference(dressed(30, 60, 160)), 0.4F);
}

}  // namespace
}  // namespace tagalong::test
