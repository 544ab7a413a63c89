#pragma once

#include <array>
#include <memory>
#include <optional>

#include "host/render/geometry.hpp"
#include "host/render/texture.hpp"

namespace tagalong::render {

// Parents come before their children, and each right limb follows the left one.
enum Joint : uint8_t {
  kHips,
  kSpine,
  kChest,
  kNeck,
  kHead,
  kArm,
  kForeArm,
  kHand,
  kThigh = kArm + 6,
  kShin,
  kFoot,
  kJoints = kThigh + 6,
};

// Side 0 is the person's left.
constexpr Joint on_side(Joint left, int side) { return static_cast<Joint>(left + 3 * side); }
constexpr float sign_of_side(int side) { return side == 0 ? 1 : -1; }

// The joints that move a vertex, the heaviest first. The weights add up to 1.
struct Influence {
  std::array<Joint, 4> joints{};
  std::array<float, 4> weights{};

  float weight_of(Joint joint) const;
};

// A person at rest: upright, facing along x, with the soles at z = 0.
struct Body {
  Mesh mesh;
  std::vector<Influence> influences;
  std::array<Vec3, kJoints> joints;
  std::shared_ptr<const Texture> texture;
  Vec3 head;  // midway between the ears
  float height = 0;
  float head_length = 0;  // chin to crown
};

struct Build {
  float height;
  float head_length;
  float width = 1;  // of the trunk and legs, as a multiple
  float depth = 1;
};

// An adult's, of this height if one is given. Heads vary less than bodies do.
Build random_build(cv::RNG& random, std::optional<float> height);
void reshape(Body& body, const Build& build);

}  // namespace tagalong::render
