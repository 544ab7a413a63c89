#include "host/render/room.hpp"

#include "host/render/surfaces.hpp"

namespace tagalong::render {
namespace {

// Gathers lit panels into one mesh. Each panel is a material of its own, so that the tracer
// smooths the edges between them.
class Joiner {
 public:
  Joiner(const Lighting& lighting, const Vec3& room) : lighting_(lighting), room_(room) {}

  // Later pieces are given along a wall (x), out from it (y) and up.
  void stand_at(const Vec3& origin, float heading) {
    origin_ = origin;
    turn_ = about_z(heading);
  }

  // It faces right x up.
  void panel(const Vec3& corner, const Vec3& right, const Vec3& up, const Surface& surface) {
    const Vec3 facing = turn_ * unit(right.cross(up));
    const cv::Vec2f repeats = surface.repeat > 0
                                  ? cv::Vec2f(length(right), length(up)) / surface.repeat
                                  : cv::Vec2f(1, 1);
    grid(cells(up), cells(right), surface, [&](float u, float v) {
      vertex(corner + right * u + up * v, facing, {u * repeats[0], 1 - v * repeats[1]});
    });
  }

  // Its front is the side furthest from the wall.
  void box(const Vec3& low, const Vec3& size, const Surface& sides, const Surface& front) {
    const Vec3 x(size[0], 0, 0), y(0, size[1], 0), z(0, 0, size[2]);
    panel(low + x + y, -x, z, front);
    panel(low + y, -y, z, sides);
    panel(low + x, y, z, sides);
    panel(low + z, x, y, sides);
    panel(low, y, x, sides);
  }
  void box(const Vec3& low, const Vec3& size, const Surface& all) { box(low, size, all, all); }

  // A shape turned about the vertical, from its radii at even steps of height.
  void turned(const Vec3& base, float height, const std::vector<float>& radii,
              const Surface& surface) {
    const int steps = static_cast<int>(radii.size()) - 1;
    grid(steps, 14, surface, [&](float u, float v) {
      const Vec3 out = about_z(2 * kPi * u) * Vec3(1, 0, 0);
      vertex(base + out * radii[cvRound(v * steps)] + Vec3(0, 0, v * height), turn_ * out,
             {u, v * height / surface.repeat});
    });
  }

  Layer finish() {
    Layer layer(0, std::move(mesh_), std::move(materials_), material_of_, false);
    layer.light = std::move(light_);
    return layer;
  }

 private:
  static int cells(const Vec3& side) { return std::clamp(cvRound(length(side) / 0.9F), 1, 24); }

  template <class AddVertex>
  void grid(int rows, int columns, const Surface& surface, const AddVertex& add_vertex) {
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column)
        add_vertex(1.0F * column / columns, 1.0F * row / rows);
    }
    mesh_.join_grid(rows + 1, columns + 1);
    material_of_.resize(mesh_.triangles.size(), static_cast<int>(materials_.size()));
    materials_.push_back(surface.material);
  }

  void vertex(const Vec3& local, const Vec3& facing, const cv::Vec2f& uv) {
    const Vec3 p = origin_ + turn_ * local;
    // Corners are darker: each wall, floor or ceiling that is close hides some of the light.
    float open = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const float gap =
          axis < 2 ? room_[axis] / 2 - std::abs(p[axis]) : std::min(p[2], room_[2] - p[2]);
      open *= 1 - 0.35F * (1 - std::abs(facing[axis])) * smooth_step(0.9F, 0, gap);
    }
    mesh_.positions.push_back(p);
    mesh_.uvs.push_back(uv);
    light_.push_back(open * lighting_.falling_on(p, facing));
  }

  const Lighting& lighting_;
  Vec3 room_;
  Vec3 origin_;
  Rotation turn_ = Rotation::eye();
  Mesh mesh_;
  std::vector<float> light_;
  std::vector<Material> materials_;
  std::vector<int> material_of_;
};

// Puts one thing after another along a wall. Each starts at `x` and is `width` wide.
class Furnisher {
 public:
  Furnisher(Joiner& joiner, Surfaces& surfaces, cv::RNG& random, float ceiling, bool photos)
      : joiner_(joiner), surfaces_(surfaces), random_(random), ceiling_(ceiling), photos_(photos) {}

  void line_wall(float wall_length) {
    using Piece = void (Furnisher::*)(float, float);
    struct Kind {
      Piece piece;
      float least, most;
    };
    const std::array<Kind, 10> kinds{{{&Furnisher::door, 0.9F, 1.1F},
                                      {&Furnisher::window, 1, 2.2F},
                                      {&Furnisher::bookcase, 0.8F, 1.8F},
                                      {&Furnisher::cabinet, 0.6F, 1.6F},
                                      {&Furnisher::desk, 1.2F, 1.8F},
                                      {&Furnisher::sofa, 1.4F, 2.2F},
                                      {&Furnisher::plant, 0.6F, 0.7F},
                                      {&Furnisher::lamp, 0.5F, 0.6F},
                                      {&Furnisher::picture, 0.5F, 1.4F},
                                      {&Furnisher::mural, 2, 3.5F}}};
    for (float x = kFurnitureDepth;;) {
      const Kind& kind = kinds[random_(kinds.size())];
      x += random_.uniform(0.05F, 0.7F);
      const float width = random_.uniform(kind.least, kind.most);
      if (x > wall_length - 0.5F) return;
      if (x + width > wall_length) continue;
      (this->*kind.piece)(x, width);
      x += width;
    }
  }

 private:
  void framed(float x, float width, float low, float high, const Surface& inside) {
    constexpr float kFrame = 0.05F;
    high = std::min(high, ceiling_ - 0.05F);
    joiner_.box({x, 0, low}, {width, 0.03F, high - low}, surfaces_.paint(25, 240));
    joiner_.panel({x + width - kFrame, 0.035F, low + kFrame}, {2 * kFrame - width, 0, 0},
                  {0, 0, high - low - 2 * kFrame}, inside);
  }
  void door(float x, float width) {
    framed(x, width, -0.05F, 2.1F, surfaces_.wood());
    joiner_.box({x + 0.1F, 0.03F, 1}, {0.13F, 0.05F, 0.03F}, surfaces_.paint(20, 60));
  }
  void window(float x, float width) {
    framed(x, width, 0.95F, 2.4F, surfaces_.daylight());
    joiner_.box({x + 0.1F, 0, 0.15F}, {width - 0.2F, 0.1F, 0.6F}, surfaces_.paint(170, 240));
  }
  void picture(float x, float width) {
    const float low = random_.uniform(1.2F, 1.5F);
    framed(x, width, low, low + random_.uniform(0.4F, 0.9F), surfaces_.picture());
  }
  void mural(float x, float width) {
    framed(x, width, photos_ ? 0.1F : 0.9F, photos_ ? 2.7F : 2.1F, surfaces_.picture());
  }
  void bookcase(float x, float width) {
    joiner_.box({x, 0, 0}, {width, 0.35F, 0.35F * random_.uniform(3, 7)}, surfaces_.wood(),
                surfaces_.books());
  }
  void cabinet(float x, float width) {
    const float height = random_.uniform(0.7F, 2.0F);
    joiner_.box({x, 0, 0}, {width, 0.45F, height}, surfaces_.paint(25, 110));
    const Surface doors = chance(random_, 0.5F) ? surfaces_.wood() : surfaces_.paint(70, 235);
    for (const float left : {x + 0.015F, x + width / 2 + 0.005F}) {
      joiner_.box({left, 0.45F, 0.08F}, {width / 2 - 0.02F, 0.02F, height - 0.1F}, doors);
    }
    if (height > 1.4F) return;
    joiner_.turned({x + width / 3, 0.25F, height}, random_.uniform(0.2F, 0.4F),
                   {0.05F, 0.1F, 0.11F, 0.08F, 0.03F, 0.05F}, surfaces_.paint(25, 230));
  }
  void desk(float x, float width) {
    const Surface legs = surfaces_.paint(25, 200);
    joiner_.box({x, 0, 0.71F}, {width, 0.62F, 0.04F}, surfaces_.wood());
    joiner_.box({x + 0.02F, 0.55F, 0}, {0.05F, 0.05F, 0.71F}, legs);
    joiner_.box({x + width - 0.42F, 0, 0}, {0.4F, 0.58F, 0.71F}, legs);
    const Surface dark = surfaces_.paint(20, 50);
    joiner_.box({x + 0.52F, 0.15F, 0.75F}, {0.08F, 0.04F, 0.15F}, dark);
    joiner_.box({x + 0.28F, 0.19F, 0.87F}, {0.56F, 0.03F, 0.34F}, dark,
                chance(random_, 0.5F) ? dark : surfaces_.picture());
    if (chance(random_, 0.6F)) picture(x + 0.2F, width / 2);
  }
  void sofa(float x, float width) {
    const Surface cloth = surfaces_.paint(35, 190);
    joiner_.box({x, 0, 0.08F}, {width, 0.6F, 0.35F}, cloth);
    joiner_.box({x + 0.01F, 0, 0.43F}, {width - 0.02F, 0.2F, 0.42F}, cloth);
    for (const float left : {x - 0.01F, x + width - 0.15F})
      joiner_.box({left, 0, 0.08F}, {0.16F, 0.62F, 0.55F}, cloth);
    if (chance(random_, 0.7F)) picture(x + 0.3F, width - 0.6F);
  }
  void plant(float x, float width) {
    const Vec3 base(x + width / 2, 0.33F, 0);
    joiner_.turned(base, 0.35F, {0.12F, 0.17F}, surfaces_.paint(50, 220));
    const float height = random_.uniform(0.9F, 1.8F);
    joiner_.turned(base, height, {0.015F, 0.01F}, surfaces_.paint(40, 70));
    for (int i = 0; i < 40; ++i) {
      Surface leaf = surfaces_.paint(55, 115);
      leaf.material.tint = {0.6F, 1.2F, 0.75F};
      const Rotation way = about_z(2.4F * i) * about_y(random_.uniform(-1.0F, 0.5F));
      joiner_.panel(base + Vec3(0, 0, random_.uniform(0.45F, height)),
                    way * Vec3(0.15F, 0.05F, 0.03F), way * Vec3(0.15F, -0.05F, -0.03F), leaf);
    }
  }
  void lamp(float x, float width) {
    const Vec3 base(x + width / 2, 0.3F, 0);
    const float height = random_.uniform(1.2F, 1.6F);
    joiner_.turned(base, height, {0.016F, 0.016F}, surfaces_.paint(25, 90));
    joiner_.turned(base + Vec3(0, 0, height), 0.28F, {0.2F, 0.12F},
                   surfaces_.glowing(random_.uniform(0.1F, 1.8F)));
  }

  Joiner& joiner_;
  Surfaces& surfaces_;
  cv::RNG& random_;
  float ceiling_;
  bool photos_;
};

}  // namespace

Lighting::Lighting(const RoomPlan& plan, cv::RNG& random) : ambient_(random.uniform(0.3F, 0.55F)) {
  const auto count = [](float side) { return std::clamp(cvRound(side / 3.5F), 1, 8); };
  const int along = count(plan.length), across = count(plan.width);
  const float area = plan.length * plan.width / (along * across);
  for (int i = 0; i < along; ++i) {
    for (int j = 0; j < across; ++j) {
      lamps_.emplace_back(plan.length * ((i + 0.5F) / along - 0.5F),
                          plan.width * ((j + 0.5F) / across - 0.5F), plan.height - 0.02F);
      powers_.push_back(std::min(area, 25.0F) * random.uniform(0.08F, 0.24F));
    }
  }
  daylight_ = about_z(random.uniform(-kPi, kPi)) * Vec3(1, 0, 0.3F);
  daylight_ *= random.uniform(0.0F, 0.4F);
}

float Lighting::falling_on(const Vec3& point, const Vec3& facing) const {
  float light = ambient_ + std::max(0.0F, facing.dot(daylight_));
  for (size_t i = 0; i < lamps_.size(); ++i) {
    const Vec3 to_lamp = lamps_[i] - point;
    light += powers_[i] * std::max(0.0F, facing.dot(unit(to_lamp))) / (to_lamp.dot(to_lamp) + 2);
  }
  return light;
}

Layer furnished_room(const Assets& assets, const RoomPlan& plan, const Lighting& lighting,
                     cv::RNG& random) {
  const Vec3 size(plan.length + 2 * kFurnitureDepth, plan.width + 2 * kFurnitureDepth, plan.height);
  const Vec3 x(size[0], 0, 0), y(0, size[1], 0), z(0, 0, size[2]), corner = (x + y) * -0.5F;
  Surfaces surfaces(assets, random);
  Joiner joiner(lighting, size);
  joiner.panel(corner, x, y, surfaces.floor());
  joiner.panel(corner + z, y, x, surfaces.ceiling());
  for (const Vec3& lamp : lighting.lamps()) {
    joiner.panel(lamp - Vec3(0.5F, 0.15F, 0), {0, 0.3F, 0}, {1, 0, 0}, surfaces.glowing(5));
  }
  for (const Pillar& pillar : plan.pillars) {
    joiner.turned({pillar.x, pillar.y, 0}, plan.height, std::vector(4, pillar.radius),
                  surfaces.paint(110, 225));
  }
  Furnisher furnisher(joiner, surfaces, random, plan.height, !assets.photos().empty());
  const Surface usual = surfaces.wall(), skirting = surfaces.paint(40, 240);
  const std::array starts{corner, corner + x, corner + x + y, corner + y};
  for (int wall = 0; wall < 4; ++wall) {
    const float span = size[wall % 2];
    joiner.stand_at(starts[wall], wall * kPi / 2);
    // Walls overlap a little, or rays would slip through the corners.
    joiner.panel({span + 0.01F, 0, -0.01F}, {-span - 0.02F, 0, 0}, z + Vec3(0, 0, 0.02F),
                 chance(random, 0.7F) ? usual : surfaces.wall());
    joiner.panel({span, 0.015F, 0}, {-span, 0, 0}, {0, 0, 0.09F}, skirting);
    furnisher.line_wall(span);
  }
  return joiner.finish();
}

}  // namespace tagalong::render
