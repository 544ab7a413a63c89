#include "host/render/world.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/error.hpp"
#include "host/pose/random.hpp"
#include "host/render/posture.hpp"
#include "host/render/room.hpp"
#include "host/render/tracer.hpp"

namespace tagalong {
namespace {

using namespace render;

constexpr size_t kMaxPeople = 64;
constexpr float kReach = 0.7F;  // m from a walker's axis to a hand or foot

// A person in the room, whose mesh follows their state only when it is asked for.
class Actor {
 public:
  Actor(unsigned id, Body body, cv::RNG random)
      : body_(std::move(body)),
        manner_(random),
        skeleton_(body_, {}, {}, 0),
        layer_(id, body_.mesh, {{body_.texture}}, {}, true) {
    state_.present = false;
  }

  void place(const PersonState& state) {
    // The stride lengthens with speed, so the steps are counted piece by piece.
    strides_ += (state.walked - state_.walked) / stride_length(state.speed) * 1.71F / body_.height;
    strides_ -= std::floor(strides_);
    state_ = state;
    Posture posture = gait(manner_, state.speed, strides_, state.time);
    posture.head.yaw += state.look;
    skeleton_ = Skeleton(body_, posture, feet(), state.heading);
    stale_ = true;
  }

  const Layer& posed(const Lighting& lighting) {
    if (!std::exchange(stale_, false)) return layer_;
    skeleton_.skin(body_, layer_.mesh);
    layer_.update();
    // The light from six sides at the chest serves the whole body.
    std::array<std::array<float, 2>, 3> from{};
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 facing;
      facing[axis] = 1;
      from[axis] = {lighting.falling_on(middle(), -facing), lighting.falling_on(middle(), facing)};
    }
    from[2][0] *= 0.4F;
    for (size_t i = 0; i < layer_.light.size(); ++i) {
      const Vec3& n = layer_.mesh.normals[i];
      layer_.light[i] = n[0] * n[0] * from[0][n[0] > 0] + n[1] * n[1] * from[1][n[1] > 0] +
                        n[2] * n[2] * from[2][n[2] > 0];
    }
    return layer_;
  }

  bool present() const { return state_.present; }
  float height() const { return body_.height; }
  cv::Vec2f feet() const { return {state_.x, state_.y}; }
  Vec3 middle() const { return {state_.x, state_.y, body_.height / 2}; }
  Vec3 head() const { return skeleton_.carry(kHead, body_.head); }

 private:
  Body body_;
  Manner manner_;
  PersonState state_;
  float strides_ = 0;
  Skeleton skeleton_;
  Layer layer_;
  bool stale_ = true;
};

RoomPlan checked(RoomPlan plan) {
  if (!(plan.length >= 2 && plan.length <= 200 && plan.width >= 2 && plan.width <= 200 &&
        plan.height >= 2 && plan.height <= 20)) {
    throw Error("a room must be 2 to 200 m each way and 2 to 20 m high, not {} x {} x {}",
                plan.length, plan.width, plan.height);
  }
  return plan;
}

cv::Mat in_colour(const Picture& picture, float light) {
  const cv::Vec3b backdrop(48, 42, 38);
  cv::Mat3b colours(picture.radiance.size());
  for (int y = 0; y < colours.rows; ++y) {
    for (int x = 0; x < colours.cols; ++x) {
      const float grey = 255 * std::sqrt(std::max(0.0F, picture.radiance(y, x) * light));
      colours(y, x) = picture.layer(y, x) == Picture::kNothing
                          ? backdrop
                          : cv::Vec3b(picture.tint(y, x) * grey);
    }
  }
  return colours;
}

// At three times a Crazyflie's size, on a line down to the floor, with a line where it looks.
void draw_drone(cv::Mat& picture, const Camera& lens, const Shot& shot, const Viewpoint& drone) {
  constexpr int kShift = 4;
  constexpr float kArmLength = 0.1F, kRotor = 0.07F;
  const cv::Scalar orange(0, 140, 255), white = cv::Scalar::all(255), black = cv::Scalar::all(20);
  const Vec3 centre = vec(drone.position), below(centre[0], centre[1], 0);
  const Rotation turn = rotation_of(drone.attitude);
  const auto line = [&](const Vec3& from, const Vec3& to, const cv::Scalar& colour, int thickness) {
    const auto at = [&](const Vec3& p) {
      const Pixel pixel = lens.project(vector3(shot.rotation.t() * (p - shot.position)));
      return cv::Point(cv::Point2f(pixel.x - 0.5F, pixel.y - 0.5F) * (1 << kShift));
    };
    cv::line(picture, at(from), at(to), colour, thickness, cv::LINE_AA, kShift);
  };
  const auto ring = [&](const Vec3& middle, const Rotation& plane, const cv::Scalar& colour) {
    const auto at = [&](int i) {
      return middle + plane * about_z(i * kPi / 6) * Vec3(kRotor, 0, 0);
    };
    for (int i = 0; i < 12; ++i) line(at(i), at(i + 1), colour, 2);
  };
  line(centre, below, white, 1);
  ring(below, Rotation::eye(), black);
  line(centre, centre + turn * Vec3(0.5F, 0, 0), orange, 1);
  for (const float forward : {-kArmLength, kArmLength}) {
    for (const float left : {-kArmLength, kArmLength}) {
      const Vec3 motor = centre + turn * Vec3(forward, left, 0);
      line(centre, motor, black, 2);
      ring(motor, turn, forward > 0 ? orange : white);
    }
  }
}

}  // namespace

struct World::Contents {
  Contents(const Assets& assets, const RoomPlan& plan, cv::RNG random)
      : lighting(plan, random), room(furnished_room(assets, plan, lighting, random)) {}

  Picture look(const RayGrid& rays, const Shot& shot) {
    Scene scene{{&room}, {}};
    for (Actor& actor : actors) {
      const Vec3 seen = shot.rotation.t() * (actor.middle() - shot.position);
      if (!actor.present() || !rays.may_show(seen, std::hypot(actor.height() / 2, kReach)))
        continue;
      scene.layers.push_back(&actor.posed(lighting));
      scene.shadows.push_back(actor.feet());
    }
    return trace(scene, rays, shot);
  }

  Lighting lighting;
  Layer room;
  std::vector<Actor> actors;
  std::optional<RayGrid> outside_rays;
};

World::World(const Assets& assets, const RoomPlan& room, const std::vector<PersonChoice>& people)
    : room_(checked(room)),
      contents_(std::make_unique<Contents>(
          assets, room, random_for({room.seed, static_cast<uint64_t>(assets.share()), 2}))) {
  if (people.size() > kMaxPeople)
    throw Error("a room holds at most {} people, not {}", kMaxPeople, people.size());
  for (const auto& [seed, height] : people) {
    contents_->actors.emplace_back(contents_->actors.size() + 1, assets.body(seed, height),
                                   random_for({seed}));
  }
}

World::~World() = default;

void World::place(size_t person, const PersonState& state) {
  contents_->actors.at(person).place(state);
}

float World::height(size_t person) const { return contents_->actors.at(person).height(); }

Vector3 World::head(size_t person) const { return vector3(contents_->actors.at(person).head()); }

bool World::head_visible(size_t person, Vector3 from) {
  const Actor& target = contents_->actors.at(person);
  const Vec3 eye = vec(from), head = target.head();
  if (!target.present() || contents_->room.blocks(eye, head)) return false;
  const cv::Vec2f start(from.x, from.y), sight = cv::Vec2f(head[0], head[1]) - start;
  return std::ranges::none_of(contents_->actors, [&](Actor& other) {
    const cv::Vec2f away = other.feet() - start;
    const float along = std::clamp(away.dot(sight) / (sight.dot(sight) + 1e-6F), 0.0F, 1.0F);
    return &other != &target && other.present() && cv::norm(away - sight * along) < kReach &&
           other.posed(contents_->lighting).blocks(eye, head);
  });
}

Picture World::look(const RayGrid& rays, const Viewpoint& viewpoint) {
  return contents_->look(rays, {vec(viewpoint.position), rotation_of(viewpoint.attitude)});
}

cv::Mat World::outside_view(const Viewpoint& drone, cv::Size size) {
  std::optional<RayGrid>& rays = contents_->outside_rays;
  if (!rays || cv::Size(rays->lens().width, rays->lens().height) != size) {
    const float focal = 1.4F * std::min(size.width, size.height);
    rays.emplace(
        Camera{size.width, size.height, focal, focal, size.width / 2.0F, size.height / 2.0F});
  }
  const Vec3 flying = vec(drone.position);
  const Vec3 other = contents_->actors.empty() ? flying : contents_->actors[0].middle();
  const Rotation turn = rotation_of({0, 0.42F, 1.0F});
  const float distance = std::hypot(4.5F, 1.2F * length(other - flying));
  const Shot shot{(flying + other) / 2 - turn * Vec3(distance, 0, 0), turn, true, true,
                  Vec3(room_.length / 2, room_.width / 2, room_.height - 0.05F)};
  // The dark is shown as dusk, so that the flight can still be seen.
  cv::Mat picture = in_colour(contents_->look(*rays, shot), std::max(light_, 0.1F));
  draw_drone(picture, rays->lens(), shot, drone);
  return picture;
}

}  // namespace tagalong
