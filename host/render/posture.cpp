#include "host/render/posture.hpp"

namespace tagalong::render {
namespace {

constexpr float kHangingSpread = 0.13F;

// A pulse around a moment of the stride, both in turns.
float pulse(float turn, float at, float width) {
  const float away = std::remainder(turn - at, 1.0F) / width;
  return std::exp(-away * away);
}

// Ways to hold an arm, which random_posture varies.
constexpr Limb kCrossed{0.4F, 0.22F, 1.25F, 1.85F};
constexpr Limb kOnHip{-0.35F, 0.65F, 1.25F, 1.5F};
constexpr Limb kBehind{-0.45F, 0.15F, 1.6F, 0.9F};
constexpr Limb kInPocket{-0.2F, 0.24F, 0.8F, 0.75F};
constexpr Limb kHolding{0.1F, 0.14F, 0.5F, 1.55F};
constexpr Limb kAtFace{0.8F, 0.15F, 0.5F, 2.35F};
constexpr Limb kAtEar{0.9F, 0.5F, 0.15F, 2.5F};
constexpr Limb kWaving{0.3F, 1.2F, -1.3F, 1.6F};
constexpr Limb kRaised{0.0F, 2.6F, -1.2F, 0.45F};
constexpr Limb kOnHead{0.0F, 2.2F, -1.5F, 2.0F};
constexpr Limb kReaching{1.35F, 0.2F, 0.2F, 0.3F};
constexpr Limb kSideways{0.1F, 1.2F, 0.0F, 0.25F};
constexpr std::array kBothArms{kCrossed, kCrossed, kOnHip,  kBehind, kInPocket, kInPocket,
                               kHolding, kHolding, kRaised, kOnHead, kSideways};
constexpr std::array kOneArm{kOnHip, kInPocket, kHolding, kHolding,  kAtFace, kAtFace,
                             kAtEar, kWaving,   kWaving,  kReaching, kRaised, kSideways};

Limb varied(const Limb& limb, cv::RNG& random, float by) {
  return {limb.swing + normal(random, by), std::max(0.08F, limb.spread + normal(random, by)),
          limb.twist + normal(random, by), std::clamp(limb.bend + normal(random, by), 0.0F, 2.55F)};
}

void gesture(Posture& posture, cv::RNG& random) {
  const auto any_of = [&](const auto& ways) { return ways[random(ways.size())]; };
  if (chance(random, 0.4F)) {
    const Limb way = any_of(kBothArms);
    for (Limb& arm : posture.arms) arm = varied(way, random, 0.08F);
    return;
  }
  const unsigned side = random(2);
  posture.arms[side] = varied(any_of(kOneArm), random, 0.17F);
  if (chance(random, 0.3F)) posture.arms[1 - side] = varied(any_of(kOneArm), random, 0.17F);
}

// The shortest turn that points a bone straight down, so that T and A poses both serve.
Rotation hanging(const Vec3& bone) {
  const Vec3 from = unit(bone), axis = from.cross({0, 0, -1});
  const Rotation cross(0, -axis[2], axis[1], axis[2], 0, -axis[0], -axis[1], axis[0], 0);
  return Rotation::eye() + cross + cross * cross * (1 / std::max(1 - from[2], 1e-3F));
}

Rotation halfway(Attitude turn) {
  return rotation_of({turn.roll / 2, turn.pitch / 2, turn.yaw / 2});
}

}  // namespace

Manner::Manner(cv::RNG& random)
    : arm_swing(random.uniform(0.5F, 1.2F)),
      elbow(random.uniform(0.1F, 0.4F)),
      stoop(random.uniform(-0.03F, 0.12F)),
      stance(random.uniform(0.0F, 0.06F)),
      phase(random.uniform(0.0F, 1.0F)) {}

float stride_length(float speed) { return 0.75F + 0.5F * std::min(speed, 4.0F); }

Posture gait(const Manner& manner, float speed, float strides, float time) {
  const float moving = smooth_step(0, 0.5F, speed), jogging = smooth_step(1.8F, 2.4F, speed);
  const float reach = moving * (0.2F + 0.12F * std::min(speed, 2.5F));
  const float sway = (1 - moving) * std::sin(0.9F * time + 20 * manner.phase);
  const float cycle = 2 * kPi * (strides + manner.phase);
  Posture posture;
  posture.hips = {0.015F * sway + 0.025F * moving * std::sin(cycle),
                  0.03F * moving + 0.08F * jogging, -0.2F * reach * std::cos(cycle)};
  posture.chest = {-1.3F * posture.hips.roll, manner.stoop, -1.6F * posture.hips.yaw};
  posture.head = {0.02F * sway, -0.5F * manner.stoop - 0.06F * jogging, 0.6F * posture.hips.yaw};
  for (int side = 0; side < 2; ++side) {
    // The heel strikes at a whole turn, and the toes leave at 0.6.
    const float turn = strides + manner.phase + 0.5F * side;
    const float ahead = std::cos(2 * kPi * (turn + 0.06F));
    const float knee = (0.25F + 0.4F * jogging) * pulse(turn, 0.15F, 0.12F) +
                       (1.0F + 0.6F * jogging) * pulse(turn, 0.72F, 0.15F + 0.05F * jogging);
    posture.legs[side] = {reach * (ahead + 0.3F) + 0.03F + posture.hips.pitch,
                          manner.stance * (1 - moving) - sign_of_side(side) * posture.hips.roll,
                          -0.12F, 0.06F + moving * knee};
    posture.toes_down[side] =
        moving * (0.9F * pulse(turn, 0.63F, 0.13F) - 0.25F * pulse(turn, 0, 0.08F));
    posture.arms[side] = {
        -reach * manner.arm_swing * ahead - 0.2F * jogging + 0.02F * sway,
        kHangingSpread + 0.06F * jogging, 0.25F,
        manner.elbow + 0.4F * reach * (1 - ahead) * (1 - jogging) + 1.25F * jogging};
  }
  posture.lift = 0.05F * jogging * (1 + std::cos(2 * cycle + 1)) / 2;
  return posture;
}

Posture random_posture(cv::RNG& random, bool sitting) {
  const Manner manner(random);
  const bool walking = !sitting && chance(random, 0.45F);
  const float speed = walking ? random.uniform(0.4F, 2.7F) : 0;
  Posture posture = gait(manner, speed, 0, 0);
  for (Limb& arm : posture.arms) arm = varied(arm, random, 0.05F);
  if (sitting) {
    for (Limb& leg : posture.legs) leg = varied({1.45F, 0.12F, 0, 1.5F}, random, 0.1F);
    for (Limb& arm : posture.arms) arm = varied({0.3F, 0.15F, 0.5F, 0.85F}, random, 0.12F);
  } else if (!walking) {
    const unsigned resting = random(2);
    posture.legs[resting].swing += random.uniform(0.0F, 0.25F);
    posture.legs[resting].bend += random.uniform(0.0F, 0.35F);
    posture.legs[resting].spread += random.uniform(-0.05F, 0.15F);
  }
  if (chance(random, walking ? 0.2F : 0.65F)) gesture(posture, random);
  if (!walking && chance(random, 0.12F)) posture.chest.pitch += random.uniform(0.1F, 0.7F);
  posture.chest.roll += normal(random, walking ? 0.02F : 0.06F);
  posture.chest.yaw += normal(random, 0.08F);
  const float turn = chance(random, 0.3F) ? 0.6F : 0.15F;
  posture.head.yaw += std::clamp(normal(random, turn), -1.25F, 1.25F);
  posture.head.pitch += 0.04F + normal(random, 0.16F);
  posture.head.roll += normal(random, 0.07F);
  return posture;
}

Skeleton::Skeleton(const Body& body, const Posture& posture, cv::Vec2f place, float heading) {
  const auto set = [&](Joint joint, const Rotation& turn, const Vec3& at) {
    const Vec3 shift = at - turn * body.joints[joint];
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) moves_[joint](row, column) = turn(row, column);
      moves_[joint](row, 3) = shift[row];
    }
  };
  const auto attach = [&](Joint joint, Joint parent, const Rotation& turn) {
    set(joint, turn, carry(parent, body.joints[joint]));
  };
  // The two long bones from `top`. Elbows fold forward, and knees back.
  const auto attach_limb = [&](Joint top, Joint parent, const Rotation& trunk, const Limb& limb,
                               float outward, float fold) {
    const auto middle = static_cast<Joint>(top + 1), end = static_cast<Joint>(top + 2);
    const Rotation upper = trunk * about_y(-limb.swing) * about_x(outward * limb.spread) *
                           about_z(-outward * limb.twist);
    const Rotation lower =
        upper * about_y(fold * limb.bend) * hanging(body.joints[end] - body.joints[middle]);
    attach(top, parent, upper * hanging(body.joints[middle] - body.joints[top]));
    attach(middle, top, lower);
    attach(end, middle, lower);
  };
  const Rotation hips = about_z(heading) * rotation_of(posture.hips);
  const Rotation chest = hips * rotation_of(posture.chest);
  // The head, not the hips, stands over the place.
  const Vec3 over = body.joints[kHips] - Vec3(body.head[0], 0, 0);
  set(kHips, hips, about_z(heading) * over + Vec3(place[0], place[1], 0));
  attach(kSpine, kHips, hips * halfway(posture.chest));
  attach(kChest, kSpine, chest);
  attach(kNeck, kChest, chest * halfway(posture.head));
  attach(kHead, kNeck, chest * rotation_of(posture.head));
  float lowest = INFINITY;
  for (int side = 0; side < 2; ++side) {
    const float outward = sign_of_side(side);
    attach_limb(on_side(kArm, side), kChest, chest, posture.arms[side], outward, -1);
    attach_limb(on_side(kThigh, side), kHips, hips, posture.legs[side], outward, 1);
    const Joint foot = on_side(kFoot, side);
    attach(
        foot, on_side(kShin, side),
        about_z(heading - outward * posture.legs[side].twist) * about_y(posture.toes_down[side]));
    for (const float along_sole : {-0.05F, 0.14F}) {
      const Vec3 sole(body.joints[foot][0] + along_sole, body.joints[foot][1], 0);
      lowest = std::min(lowest, carry(foot, sole)[2]);
    }
  }
  for (cv::Matx34f& move : moves_) move(2, 3) += posture.lift - lowest;
}

float Skeleton::heading_of(Joint joint) const {
  // From the sideways axis, which stays level when someone bows.
  return std::atan2(-moves_[joint](0, 1), moves_[joint](1, 1));
}

void Skeleton::skin(const Body& body, Mesh& posed) const {
  for (size_t i = 0; i < body.influences.size(); ++i) {
    const auto& [joints, weights] = body.influences[i];
    cv::Matx34f move = moves_[joints[0]] * weights[0];
    for (size_t k = 1; k < joints.size() && weights[k] > 0; ++k) {
      move += moves_[joints[k]] * weights[k];
    }
    const Vec3 &p = body.mesh.positions[i], &n = body.mesh.normals[i];
    for (int axis = 0; axis < 3; ++axis) {
      const float* row = &move(axis, 0);
      posed.positions[i][axis] = row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
      posed.normals[i][axis] = row[0] * n[0] + row[1] * n[1] + row[2] * n[2];
    }
  }
}

}  // namespace tagalong::render
