#include "host/synth/synth_clip.hpp"

#include "core/base/math.hpp"
#include "host/io/text.hpp"
#include "host/pose/random.hpp"
#include "host/render/geometry.hpp"

namespace tagalong {
namespace {

using namespace render;

// Frames are far enough apart in time to differ.
constexpr double kInterval = 0.5;  // s
constexpr float kRoam = 1;         // m from the room's middle
constexpr float kDegree = kPi / 180;

enum Varying {
  kX,
  kY,
  kSpeed,
  kLook,
  kPhi,
  kYaw,
  kRange,
  kBearing,
  kRise,
  kPitch,
  kRoll,
  kVaryings
};

RoomPlan room_for(const SynthSettings& settings) {
  const float side = 2 * (settings.furthest + kRoam + 0.3F);
  return {side, side, 3, {}, settings.seed};
}

uint64_t person_seed(const SynthSettings& settings, uint64_t person) {
  return random_for({settings.seed, person}).state;
}

}  // namespace

SynthClip::Wave::Wave(cv::RNG& random)
    : rate_(random.uniform(0.3, 0.9)),
      phase_(random.uniform(0.0, 7.0)),
      wobble_(random.uniform(0.1, 0.3)) {}

float SynthClip::Wave::operator()(double time) const {
  return std::asin(std::sin(rate_ * time + phase_ + std::sin(wobble_ * time))) * 2 / kPi;
}

SynthClip::SynthClip(const Assets& assets, const SynthSettings& settings, uint64_t person)
    : settings_(settings),
      world_(assets, room_for(settings), {{person_seed(settings, person)}}),
      // The Himax's whole square leaves room for the pitch crop.
      camera_(settings.camera, person_seed(settings, person),
              lower_case(settings.camera) == "himax" ? 160 : 0) {
  camera_.set_stereo(false);
  cv::RNG random = random_for({settings.seed, person, 1});
  for (int i = 0; i < kVaryings; ++i) waves_.emplace_back(random);
}

SynthFrame SynthClip::next() {
  for (;;) {
    const double time = kInterval * steps_++;
    const auto wave = [&](Varying which) { return waves_[which](time); };
    const float yaw = kPi * wave(kYaw), phi = settings_.turn * kDegree * wave(kPhi);
    const float look = 0.4F * wave(kLook), speed = std::max(0.0F, 1.3F * wave(kSpeed));
    walked_ += speed * kInterval;
    world_.place(0, {kRoam * wave(kX), kRoam * wave(kY), yaw + kPi + phi - look, speed, walked_,
                     look, static_cast<float>(time)});

    const float range = std::lerp(settings_.nearest, settings_.furthest, (1 + wave(kRange)) / 2);
    const float bearing = 0.8F * std::atan(lens().cx / lens().fx) * wave(kBearing);
    const Vec3 head(range * std::cos(bearing), range * std::sin(bearing),
                    std::min(0.2F * range, 0.4F) * wave(kRise));
    const float tilt = settings_.tilt * kDegree;
    const Viewpoint viewpoint{vector3(vec(world_.head(0)) - about_z(yaw) * head),
                              {tilt * wave(kRoll), tilt * wave(kPitch), yaw}};
    const Pixel seen = lens().project(seen_from(viewpoint, world_.head(0)));
    if (!math::within<float>(seen.x, 0, lens().width) ||
        !math::within<float>(seen.y, 0, lens().height))
      continue;
    const cv::Mat image = camera_.capture(world_, viewpoint, time);
    return {image, camera_.mask(0), {head[0], head[1], head[2], phi}, time};
  }
}

}  // namespace tagalong
