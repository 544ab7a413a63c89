#include "host/render/figure.hpp"

#include <functional>

#include "host/render/appearance.hpp"

namespace tagalong::render {
namespace {

// A level slice through a part.
struct Ring {
  float z;
  float x;
  float half_depth;
  float half_width;
  float y = 0;
};

// A skin over rings, which are listed from the lowest up.
struct Loft {
  std::vector<Ring> rings;
  Sheet sheet;
  std::function<Influence(const Vec3&)> influence;
  int segments = 10;
  Vec3 origin = {};
  float squareness = 0;    // 0 gives ellipses
  float front_detail = 0;  // up to 1, crowds the segments at the front
  float opening = 0;       // the angle left open on each side of the front
  std::function<void(Vec3&, float angle)> sculpt = {};
};

void add(Body& body, const Loft& loft) {
  Mesh& mesh = body.mesh;
  const int rows = static_cast<int>(loft.rings.size()), columns = loft.segments + 1;
  const size_t first = mesh.positions.size();
  for (const Ring& ring : loft.rings) {
    for (int column = 0; column < columns; ++column) {
      const float t = 2.0F * column / loft.segments - 1;
      const float around = (kPi - loft.opening) * std::lerp(t, t * t * t, loft.front_detail);
      const float angle = loft.opening > 0 ? around + kPi : around;
      const float bulge = 1 + loft.squareness * std::pow(std::sin(2 * angle), 2.0F);
      Vec3 p(ring.x + bulge * ring.half_depth * std::cos(angle),
             ring.y + bulge * ring.half_width * std::sin(angle), ring.z);
      if (loft.sculpt) loft.sculpt(p, angle);
      const cv::Point2f texel = loft.sheet.texel(around, ring.z);
      mesh.positions.push_back(p + loft.origin);
      mesh.uvs.emplace_back((loft.sheet.left + texel.x) / kAtlasSide,
                            (loft.sheet.top + texel.y) / kAtlasSide);
      body.influences.push_back(loft.influence(mesh.positions.back()));
    }
  }
  mesh.join_grid(rows, columns);
  const auto at = [&](int row, int column) {
    column = loft.opening > 0 ? std::clamp(column, 0, loft.segments)
                              : (column + loft.segments) % loft.segments;
    return mesh.positions[first + std::clamp(row, 0, rows - 1) * columns + column];
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 around = at(row, column + 1) - at(row, column - 1);
      mesh.normals.push_back(unit(around.cross(at(row + 1, column) - at(row - 1, column))));
    }
  }
}

Influence shared(Joint a, Joint b, float share_of_b) {
  if (share_of_b > 0.5F) return {{b, a}, {share_of_b, 1 - share_of_b}};
  return {{a, b}, {1 - share_of_b, share_of_b}};
}

// Where one bone takes over from the one below it, and over how many metres each way.
struct Handover {
  Joint joint;
  float z;
  float blend;
};

auto chain(Joint lowest, const std::vector<Handover>& upward) {
  return [=](const Vec3& p) {
    Joint below = lowest;
    for (const auto& [joint, z, blend] : upward) {
      if (p[2] < z + blend) return shared(below, joint, smooth_step(z - blend, z + blend, p[2]));
      below = joint;
    }
    return shared(below, below, 0);
  };
}

float bump(float x, float at, float width) { return std::exp(-std::pow((x - at) / width, 2.0F)); }

const Vec3 kEars(0, 0, kEarHeight);

void add_skull(Body& body, const Appearance& look, cv::RNG& random) {
  Loft head{{{-0.107F, 0.055F, 0.004F, 0.003F},
             {-0.101F, 0.048F, 0.038F, 0.028F},
             {-0.085F, 0.033F, 0.058F, 0.046F},
             {-0.065F, 0.022F, 0.072F, 0.057F},
             {-0.047F, 0.017F, 0.080F, 0.063F},
             {-0.034F, 0.012F, 0.083F, 0.067F},
             {-0.021F, 0.007F, 0.087F, 0.070F},
             {-0.002F, 0.001F, 0.091F, 0.072F},
             {0.015F, -0.003F, 0.093F, 0.073F},
             {0.032F, -0.002F, 0.097F, 0.074F},
             {0.055F, -0.003F, 0.095F, 0.074F},
             {0.078F, -0.004F, 0.086F, 0.068F},
             {0.097F, -0.005F, 0.069F, 0.056F},
             {0.112F, -0.006F, 0.044F, 0.037F},
             {0.121F, -0.006F, 0.002F, 0.002F}},
            kHeadSheet,
            chain(kHead, {}),
            24,
            kEars,
            0.04F,
            0.55F};
  const float nose = random.uniform(0.019F, 0.029F), breadth = random.uniform(0.95F, 1.06F);
  head.sculpt = [&](Vec3& p, float angle) {
    const float z = p[2];
    p[1] *= breadth * std::lerp(1.0F, look.jaw, smooth_step(0, -0.07F, z));
    if (std::abs(angle) < 1) {
      p[0] += nose * bump(p[1], 0, 0.014F) * bump(z, -0.021F, z > -0.021F ? 0.028F : 0.011F);
      p[0] -= 0.008F * bump(std::abs(p[1]), 0.032F, 0.016F) * bump(z, 0.014F, 0.013F);
    }
    const float line = look.hat == Hat::kNone ? look.hairline(angle) : look.hat_line(angle);
    const float depth =
        look.hair_depth * (1 + normal(random, 0.12F) * (std::abs(angle) < 3 && z < 0.12F));
    p += unit({p[0], p[1], 0.7F * std::max(z, 0.0F)}) * depth *
         smooth_step(line - 0.008F, line + 0.025F, z);
  };
  add(body, head);
  const float jut = random.uniform(0.2F, 0.6F);
  for (const float side : {-1.0F, 1.0F}) {
    if (look.hair == Hair::kLoose) break;
    Loft ear{{{-0.03F, 0.004F, 0.002F, 0.002F},
              {-0.018F, 0.002F, 0.011F, 0.005F},
              {0.004F, -0.001F, 0.016F, 0.006F},
              {0.022F, -0.003F, 0.014F, 0.006F},
              {0.03F, -0.003F, 0.002F, 0.002F}},
             kEarSheet,
             chain(kHead, {}),
             6,
             kEars + Vec3(0, side * 0.078F * breadth, 0)};
    ear.sculpt = [&](Vec3& p, float) { p[1] += side * (0.15F * p[2] - jut * p[0]); };
    add(body, ear);
  }
}

Loft ball(const Vec3& centre, const Vec3& half, const Sheet& sheet, Joint joint) {
  Loft loft{{}, sheet, chain(joint, {}), 10};
  for (const float z : {-1.0F, -0.85F, -0.4F, 0.2F, 0.8F, 1.0F}) {
    const float radius = std::sqrt(1.001F - z * z);
    loft.rings.push_back({centre[2] + z * half[2], centre[0], radius * half[0], radius * half[1]});
  }
  return loft;
}

void add_hair_and_hat(Body& body, const Appearance& look, cv::RNG& random) {
  const auto on_head = [&](Loft loft) {
    loft.origin = kEars;
    add(body, loft);
  };
  if (look.hair == Hair::kLoose) {
    const float full = look.hair_depth + random.uniform(0.002F, 0.014F), end = look.hair_end;
    // It falls behind the shoulders.
    const auto fall = [&](float z, float taper) {
      const float behind = smooth_step(-0.08F, -0.24F, z);
      return Ring{z, -0.015F - 0.075F * behind, (0.088F + full - 0.045F * behind) * taper,
                  (0.078F + full + 0.012F * behind) * taper};
    };
    on_head({{fall(end, 0.85F),
              fall(end * 0.8F, 1),
              fall(end * 0.55F, 1.02F),
              fall(end * 0.25F, 1),
              {0.035F, -0.006F, 0.096F + full, 0.075F + full},
              {0.07F, -0.005F, 0.088F, 0.07F}},
             kHairSheet,
             chain(kChest, {{kHead, 1.47F, 0.09F}}),
             12,
             {},
             0.03F,
             0,
             random.uniform(0.85F, 1.25F)});
  }
  if (look.hair == Hair::kPonytail) {
    const float half = random.uniform(0.06F, 0.13F);
    on_head(ball({-0.125F, 0, 0.06F - half}, {0.03F, 0.032F, half}, kHairSheet, kHead));
  }
  if (look.hair == Hair::kBun) {
    const float up = random.uniform(0.0F, 1.0F);
    on_head(ball({-0.115F * std::cos(up), 0, 0.125F * std::sin(up)}, Vec3::all(0.04F), kHairSheet,
                 kHead));
  }
  if (look.hat == Hat::kCap)
    on_head(ball({0.095F, 0, 0.055F}, {0.08F, 0.072F, 0.008F}, kAccessorySheet, kHead));
}

void add_trunk(Body& body, const Appearance& look, cv::RNG& random) {
  const float hips = look.woman ? 1.04F : 0.98F, waist = look.woman ? 0.88F : 1;
  const float chest = look.woman ? 0.89F : 1, neck = look.woman ? 0.9F : 1.04F;
  const float bust = look.woman ? random.uniform(0.012F, 0.04F) : 0;
  const float slope = random.uniform(-0.012F, 0.008F);
  Loft trunk{{{0.80F, 0, 0.03F, 0.05F},
              {0.84F, -0.008F, 0.098F, 0.160F * hips},
              {0.92F, -0.012F, 0.114F, 0.174F * hips},
              {1.00F, 0, 0.104F, 0.160F * hips},
              {1.08F, 0.005F, 0.100F * waist, 0.148F * waist},
              {1.18F, 0.006F, 0.106F * chest, 0.152F * chest},
              {1.27F, 0.004F, 0.114F * chest, 0.162F * chest},
              {1.35F, -0.006F, 0.102F * chest, 0.174F * chest},
              {1.405F + slope, -0.014F, 0.078F * chest, 0.180F * chest},
              {1.437F + slope, -0.02F, 0.064F, 0.135F * chest},
              {1.464F, -0.018F, 0.059F * neck, 0.072F * neck},
              {1.488F, -0.012F, 0.054F * neck, 0.055F * neck},
              {1.56F, -0.004F, 0.055F * neck, 0.053F * neck}},
             kTrunkSheet,
             chain(kHips, {{kSpine, 1.02F, 0.07F},
                           {kChest, 1.18F, 0.08F},
                           {kNeck, 1.47F, 0.025F},
                           {kHead, 1.53F, 0.03F}}),
             16,
             {},
             0.05F};
  trunk.sculpt = [&](Vec3& p, float angle) {
    const float front = std::max(0.0F, std::cos(angle));
    p[0] += front * (look.belly * bump(p[2], 1.05F, 0.13F) + bust * bump(p[2], 1.25F, 0.06F));
    if (p[2] < look.hem - 0.03F || p[2] > 1.45F) return;
    const float wrinkle = std::abs(angle) < 3 ? normal(random, 0.0025F) : 0;
    p += unit({p[0], p[1], 0}) * (look.slack * (1 + bump(p[2], 1.08F, 0.1F)) + wrinkle);
  };
  add(body, trunk);
  if (look.skirt_end > 0) {
    const float flare = random.uniform(0.0F, 0.05F), middle = (look.skirt_end + 0.9F) / 2;
    const auto drape = [](const Vec3& p) {
      const float legs = 0.85F * smooth_step(0.95F, 0.6F, p[2]),
                  left = smooth_step(-0.1F, 0.1F, p[1]);
      return legs > 0
                 ? Influence{{kHips, kThigh, on_side(kThigh, 1)},
                             {1 - legs - 2e-3F, legs * left + 1e-3F, legs * (1 - left) + 1e-3F}}
                 : shared(kHips, kHips, 0);
    };
    add(body, {{{look.skirt_end, 0, 0.14F + flare, 0.2F + flare},
                {middle, -0.005F, 0.135F + flare / 2, 0.198F + flare / 2},
                {0.91F, -0.01F, 0.124F + look.slack, 0.18F * hips + look.slack},
                {1.04F, 0, 0.1F, 0.15F * waist}},
               kSkirtSheet,
               drape,
               16,
               {},
               0.05F});
  }
  if (look.neckline == Neckline::kHood) {
    Loft hood = ball({-0.07F, 0, 1.45F}, {0.075F, 0.105F, 0.06F}, kArmSheet, kChest);
    add(body, hood);
  }
  if (look.backpack) {
    Loft pack = ball({-0.17F, 0, 1.19F}, {0.085F, 0.15F, 0.23F}, kAccessorySheet, kChest);
    pack.squareness = 0.2F;
    add(body, pack);
  }
}

void add_limbs(Body& body, const Appearance& look, int side, cv::RNG& random) {
  const float out = sign_of_side(side), slim = look.woman ? 0.87F : 1;
  const float shoulder = out * (look.woman ? 0.158F : 0.178F), hip = out * 0.086F;
  const auto joint = [&](Joint left) { return on_side(left, side); };
  body.joints[joint(kArm)] = {-0.012F, shoulder, 1.375F};
  body.joints[joint(kForeArm)] = {-0.012F, shoulder, 1.09F};
  body.joints[joint(kHand)] = {-0.012F, shoulder, 0.85F};
  body.joints[joint(kThigh)] = {0, hip, 0.9F};
  body.joints[joint(kShin)] = {0, hip, 0.49F};
  body.joints[joint(kFoot)] = {0, hip, 0.075F};

  Loft arm{{{0.68F, 0.005F, 0.006F, 0.004F, -out * 0.02F},
            {0.71F, 0.003F, 0.03F * slim, 0.012F, -out * 0.01F},
            {0.77F, 0.006F, 0.045F * slim, 0.017F},
            {0.82F, 0.004F, 0.037F * slim, 0.02F},
            {0.85F, 0, 0.027F * slim, 0.021F}},
           kArmSheet,
           chain(joint(kForeArm), {{joint(kArm), 1.09F, 0.045F}}),
           8,
           {-0.012F, shoulder, 0}};
  for (const auto& [z, bare] : {std::pair{0.87F, 0.026F},
                                {0.96F, 0.034F},
                                {1.04F, 0.041F},
                                {1.09F, 0.039F},
                                {1.14F, 0.041F},
                                {1.22F, 0.046F},
                                {1.31F, 0.05F},
                                {1.37F, 0.05F}}) {
    const float radius =
        bare * slim +
        (z > look.sleeve_end ? 0.003F + 0.6F * look.slack + normal(random, 0.0015F) : 0);
    arm.rings.push_back({z, 0, radius * 1.06F, radius});
  }
  arm.rings.push_back(
      {1.405F, 0, 0.042F * slim + look.slack / 2, 0.04F * slim + look.slack / 2, -out * 0.006F});
  arm.rings.push_back({1.423F, 0, 0.004F, 0.004F, -out * 0.02F});
  add(body, arm);

  Loft leg{
      {{0, 0.05F, 0.004F, 0.004F},
       {0.001F, 0.055F, 0.128F * slim, 0.046F},
       {0.025F, 0.055F, 0.13F * slim, 0.048F},
       {0.052F, 0.04F, 0.108F * slim, 0.043F},
       {0.082F, 0.006F, 0.058F, 0.038F}},
      kLegSheet,
      chain(joint(kFoot),
            {{joint(kShin), 0.09F, 0.025F}, {joint(kThigh), 0.49F, 0.06F}, {kHips, 0.92F, 0.08F}}),
      10,
      {0, hip, 0}};
  for (const auto& [z, bare] : {std::pair{0.11F, 0.032F},
                                {0.22F, 0.041F},
                                {0.35F, 0.056F},
                                {0.44F, 0.052F},
                                {0.49F, 0.053F},
                                {0.55F, 0.059F},
                                {0.66F, 0.072F},
                                {0.78F, 0.084F},
                                {0.87F, 0.086F},
                                {0.96F, 0.06F}}) {
    const bool clothed = z > look.trouser_end && z < 0.8F;
    const float radius =
        clothed ? std::max(bare + 0.004F, look.trouser_radius + 0.03F * z) + normal(random, 0.002F)
                : bare;
    leg.rings.push_back({z, -0.004F, radius * 1.08F, radius});
  }
  add(body, leg);
}

}  // namespace

Body random_figure(cv::RNG& random) {
  const Appearance look(random);
  Body body;
  body.joints[kHips] = {0, 0, 0.93F};
  body.joints[kSpine] = {-0.01F, 0, 1.02F};
  body.joints[kChest] = {-0.015F, 0, 1.18F};
  body.joints[kNeck] = {-0.025F, 0, 1.46F};
  body.joints[kHead] = {-0.01F, 0, 1.56F};
  body.head = kEars;
  body.height = kFigureHeight;
  body.head_length = 0.232F;
  add_skull(body, look, random);
  add_hair_and_hat(body, look, random);
  add_trunk(body, look, random);
  for (int side = 0; side < 2; ++side) add_limbs(body, look, side, random);
  const cv::Mat3b atlas = paint_atlas(look, random);
  body.texture = std::make_shared<Texture>(grey_of(atlas), atlas, kAtlasSide / 8);
  return body;
}

}  // namespace tagalong::render
