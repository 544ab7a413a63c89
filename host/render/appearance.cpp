#include "host/render/appearance.hpp"

#include <array>

#include "host/render/texture.hpp"

namespace tagalong::render {
namespace {

cv::Scalar colour(float grey, const Vec3& tint) {
  return {grey * tint[0], grey * tint[1], grey * tint[2]};
}

cv::Scalar cloth(cv::RNG& random, float darkness) {
  const float grey = cloth_grey(random, darkness);
  return colour(grey, random_tint(random, std::min(0.75F, 250 / grey - 1)));
}

template <class T>
T any_of(cv::RNG& random, std::initializer_list<T> choices) {
  return choices.begin()[random(choices.size())];
}

void choose_head(Appearance& look, cv::RNG& random) {
  using enum Hair;
  const float skin =
      chance(random, 0.65F) ? random.uniform(140.F, 200.F) : random.uniform(65.F, 140.F);
  look.skin = colour(skin, {0.74F, 0.94F, 1.22F});
  look.jaw = random.uniform(0.94F, 1.1F) - (look.woman ? 0.06F : 0);
  look.hair = look.woman ? any_of(random, {kLoose, kLoose, kLoose, kLoose, kPonytail, kPonytail,
                                           kBun, kBushy, kShort})
                         : any_of(random, {kShort, kShort, kShort, kShort, kShort, kShort, kShort,
                                           kBald, kBushy, kLoose});
  const float hair =
      chance(random, 0.7F) ? random.uniform(18.F, 65.F) : random.uniform(65.F, 185.F);
  look.hair_colour = colour(hair, chance(random, 0.75F) ? Vec3(0.7F, 0.95F, 1.2F) : Vec3::all(1));
  look.hair_depth = look.hair == kBushy  ? random.uniform(0.018F, 0.04F)
                    : look.hair == kBald ? 0.002F
                                         : random.uniform(0.003F, 0.017F);
  look.forehead =
      chance(random, 0.25F) ? random.uniform(0.04F, 0.06F) : random.uniform(0.068F, 0.095F);
  look.hair_end = -random.uniform(0.07F, look.woman ? 0.34F : 0.13F);
  look.hat = chance(random, 0.1F) ? any_of(random, {Hat::kCap, Hat::kBeanie}) : Hat::kNone;
  if (look.hat != Hat::kNone) look.hair_depth = 0.012F;
  look.beard = !look.woman && chance(random, 0.4F) ? random.uniform(0.2F, 0.95F) : 0;
  look.glasses = chance(random, 0.22F);
}

void choose_clothes(Appearance& look, cv::RNG& random) {
  using enum Pattern;
  using enum Neckline;
  look.top = cloth(random, 1.3F);
  look.second = cloth(random, 0.9F);
  look.pattern = chance(random, 0.5F)
                     ? kPlain
                     : any_of(random, {kStripes, kChecks, kPrint, kPrint, kBlock, kSpots});
  look.neckline = any_of(random, {kRound, kRound, kVee, kCollar, kCollar, kHood});
  look.open_jacket = chance(random, 0.25F);
  const bool warm = look.open_jacket || look.neckline == kHood || chance(random, 0.4F);
  look.hem = warm ? random.uniform(0.85F, 0.97F) : random.uniform(0.88F, 1.04F);
  look.sleeve_end =
      warm ? 0.86F : any_of(random, {1.22F, 1.2F, 1.17F, 1.02F, look.woman ? 1.43F : 1.2F});
  look.slack = random.uniform(0.002F, warm ? 0.022F : 0.01F);

  look.bottom = cloth(random, 2.2F);
  look.trouser_end = chance(random, 0.14F) ? random.uniform(0.48F, 0.68F) : 0.08F;
  look.trouser_radius = random.uniform(0.04F, 0.07F);
  const bool skirt = look.woman && chance(random, 0.3F), coat = warm && chance(random, 0.12F);
  look.skirt_end = skirt || coat ? random.uniform(0.35F, 0.7F) : 0;
  look.long_top = coat || (skirt && chance(random, 0.5F));
  if (skirt && chance(random, 0.7F)) look.trouser_end = 0.8F;
  look.shoes = cloth(random, 2);
  look.backpack = chance(random, 0.08F);
  look.accessory = cloth(random, 1.8F);
}

}  // namespace

float cloth_grey(cv::RNG& random, float darkness) {
  return 22 + 215 * std::pow(random.uniform(0.0F, 1.0F), darkness);
}

Appearance::Appearance(cv::RNG& random)
    : woman(chance(random, 0.5F)), belly(std::max(0.0F, normal(random, 0.018F))) {
  choose_head(*this, random);
  choose_clothes(*this, random);
}

float Appearance::hairline(float angle) const {
  // Every 15 degrees: the forehead, a sideburn, over the ear, and down to the nape.
  const std::array line{
      forehead, forehead, forehead - 0.003F, forehead - 0.012F, 0.035F,  -0.005F, 0.025F, 0.012F,
      -0.03F,   -0.05F,   -0.062F,           -0.066F,           -0.068F, -0.068F};
  const float at = std::min(std::abs(angle), kPi) * 12 / kPi;
  const auto before = static_cast<size_t>(at);
  const float z = std::lerp(line[before], line[before + 1], at - before);
  return hair == Hair::kLoose ? z - 0.1F * smooth_step(0.95F, 1.35F, std::abs(angle)) : z;
}

}  // namespace tagalong::render
