#include <opencv2/imgproc.hpp>

#include "host/render/appearance.hpp"
#include "host/render/texture.hpp"

namespace tagalong::render {
namespace {

// Paints one sheet, in metres across from the front and in height.
class Painter {
 public:
  Painter(cv::Mat3b& atlas, const Sheet& sheet, cv::RNG& random)
      : sheet_(sheet),
        canvas_(atlas(cv::Rect(sheet.left, sheet.top, sheet.width, sheet.height))),
        random_(random) {}

  float back() const { return kPi * sheet_.radius; }
  void fill(const cv::Scalar& colour) { canvas_.setTo(colour); }
  void band(float low, float high, const cv::Scalar& colour) {
    canvas_.rowRange(row(high), std::max(row(high), row(low))).setTo(colour);
  }
  void shape(const std::vector<cv::Point2f>& corners, const cv::Scalar& colour, float cover = 1) {
    std::vector<cv::Point> points;
    points.reserve(corners.size());
    for (const cv::Point2f& corner : corners) {
      points.emplace_back((sheet_.texel(corner.x / sheet_.radius, corner.y) - kHalf) *
                          (1 << kShift));
    }
    cv::Mat3b coat = cover < 1 ? canvas_.clone() : canvas_;
    cv::fillPoly(coat, std::vector<std::vector<cv::Point>>{points}, colour, cv::LINE_8, kShift);
    if (cover < 1) cv::addWeighted(coat, cover, canvas_, 1 - cover, 0, canvas_);
  }
  void patch(float left, float right, float low, float high, const cv::Scalar& colour,
             float cover = 1) {
    shape({{left, low}, {right, low}, {right, high}, {left, high}}, colour, cover);
  }
  // An oval whose rim fades over the outer share `soft` of it.
  void oval(cv::Point2f centre, cv::Size2f half, const cv::Scalar& colour, float cover = 1,
            float soft = 0.4F) {
    const cv::Point2f middle = sheet_.texel(centre.x / sheet_.radius, centre.y);
    const float wide = half.width / (2 * back()) * sheet_.width;
    const float tall = half.height / (sheet_.high - sheet_.low) * sheet_.height;
    const cv::Rect area = cv::Rect(cvFloor(middle.x - 2 * wide), cvFloor(middle.y - 2 * tall),
                                   cvCeil(4 * wide) + 1, cvCeil(4 * tall) + 1) &
                          cv::Rect({}, canvas_.size());
    const Vec3 paint(colour[0], colour[1], colour[2]);
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x) {
        const float away = length({(x + 0.5F - middle.x) / wide, (y + 0.5F - middle.y) / tall, 0});
        const float share = cover * smooth_step(1 + soft, 1 - soft, away);
        if (share > 0) canvas_(y, x) = Vec3(canvas_(y, x)) * (1 - share) + paint * share;
      }
    }
  }
  // Everything above a height that depends on the angle, with strands or weave of this contrast.
  template <class Line>
  void above(const Line& line, const cv::Scalar& colour, float contrast) {
    const cv::Mat1f strands = blotches(random_, canvas_.size(), {canvas_.cols / 3, 6}, contrast);
    const Vec3 paint(colour[0], colour[1], colour[2]);
    for (int x = 0; x < canvas_.cols; ++x) {
      const float angle = 2 * kPi * ((x + 0.5F) / canvas_.cols - 0.5F);
      const int end = row(line(angle) + normal(random_, 0.002F));
      for (int y = 0; y < end; ++y) canvas_(y, x) = paint * (1 + strands(y, x));
    }
  }
  // Light and shade, as of folds.
  void mottle(cv::Size cells, float contrast) {
    const cv::Mat1f change = blotches(random_, canvas_.size(), cells, contrast);
    for (int y = 0; y < canvas_.rows; ++y) {
      for (int x = 0; x < canvas_.cols; ++x) canvas_(y, x) *= 1 + change(y, x);
    }
  }

 private:
  static constexpr int kShift = 4;
  inline static const cv::Point2f kHalf{0.5F, 0.5F};

  int row(float z) const {
    if (z >= sheet_.high) return 0;
    return z <= sheet_.low ? canvas_.rows : cvRound(sheet_.texel(0, z).y);
  }

  Sheet sheet_;
  cv::Mat3b canvas_;
  cv::RNG& random_;
};

const cv::Scalar kBlack = cv::Scalar::all(12);

void paint_face(Painter& head, const Appearance& look, cv::RNG& random) {
  const cv::Scalar shade = look.skin * 0.55, brow = look.hair_colour * 0.6 + shade * 0.2;
  const float apart = random.uniform(0.026F, 0.031F), sunken = random.uniform(0.3F, 0.75F);
  const float brow_height = random.uniform(0.03F, 0.036F), mouth = random.uniform(0.019F, 0.025F);
  const float brow_thickness = random.uniform(0.0025F, look.woman ? 0.004F : 0.0055F);
  if (look.beard > 0) {
    head.oval({0, -0.095F}, {0.085F, 0.042F}, look.hair_colour, look.beard, 0.2F);
    head.oval({0, -0.044F}, {0.026F, 0.007F}, look.hair_colour, look.beard);
  }
  for (const float side : {-1.0F, 1.0F}) {
    const float x = side * apart;
    head.oval({side * 0.075F, -0.05F}, {0.024F, 0.04F}, look.hair_colour, look.beard * 0.8F);
    head.oval({side * 0.04F, -0.016F}, {0.018F, 0.014F}, look.skin * 1.12, 0.6F, 0.9F);
    head.oval({x, 0.016F}, {0.019F, 0.013F}, shade, sunken, 0.7F);
    if (look.glasses) {
      head.oval({x, 0.012F}, {0.024F, 0.018F}, kBlack, 0.8F, 0.1F);
      head.oval({x, 0.011F}, {0.02F, 0.014F}, look.skin * 0.8, 1, 0.1F);
      head.patch(side * 0.05F, side * 0.115F, 0.018F, 0.02F, kBlack, 0.7F);
    }
    head.oval({x, 0.015F}, {0.013F, 0.005F}, kBlack, 0.8F);
    head.oval({x, 0.012F}, {0.011F, 0.0035F}, look.skin * 0.5 + cv::Scalar::all(90));
    head.oval({x, 0.013F}, {0.0055F, 0.0055F}, kBlack * 2);
    head.oval({x * 1.05F, brow_height}, {0.018F, brow_thickness}, brow, 0.9F);
    head.oval({side * 0.008F, -0.031F}, {0.006F, 0.0035F}, shade * 0.6, 0.8F);
    head.oval({side * 0.023F, -0.042F}, {0.004F, 0.014F}, shade, 0.3F, 0.9F);
  }
  head.oval({0, -0.033F}, {0.016F, 0.005F}, shade, 0.5F, 0.8F);
  head.oval({0, -0.058F}, {mouth, 0.008F}, look.skin.mul({0.72, 0.66, 0.88}), 0.9F);
  const bool smiling = chance(random, 0.15F);
  head.oval({0, -0.057F}, {mouth * 0.95F, smiling ? 0.004F : 0.0022F},
            smiling ? cv::Scalar::all(205) : shade * 0.6, 0.9F);
  head.oval({0, -0.073F}, {0.014F, 0.004F}, shade, 0.35F, 0.9F);
}

void paint_head(cv::Mat3b& atlas, const Appearance& look, cv::RNG& random) {
  Painter head(atlas, kHeadSheet, random);
  head.fill(look.skin);
  head.mottle({12, 6}, 0.03F);
  paint_face(head, look, random);
  // Skin shows through cropped hair.
  const double cover = std::min(1.0, 0.55 + 60.0 * look.hair_depth);
  head.above([&](float angle) { return look.hairline(angle); },
             look.hair_colour * cover + look.skin * (1 - cover), 0.16F);
  if (look.hair == Hair::kBald) {
    head.above([](float) { return 0.045F; }, look.skin, 0.01F);
  }
  if (look.hat != Hat::kNone) {
    head.above([&](float angle) { return look.hat_line(angle); }, look.accessory, 0.04F);
  }
  Painter(atlas, kHairSheet, random).above([](float) { return -1.0F; }, look.hair_colour, 0.18F);
  Painter ear(atlas, kEarSheet, random);
  ear.fill(look.skin * 0.95);
  for (const float side : {-1.0F, 1.0F}) {
    ear.oval({side * ear.back() / 2.5F, -0.002F}, {0.006F, 0.014F}, look.skin * 0.5, 0.8F);
  }
  Painter accessory(atlas, kAccessorySheet, random);
  accessory.fill(look.accessory);
  accessory.mottle({6, 6}, 0.1F);
}

// The same `weave` gives the trunk, sleeves and skirt the same pattern.
void paint_fabric(Painter& part, const Appearance& look, cv::RNG weave) {
  part.fill(look.top);
  const float pitch = weave.uniform(0.035F, 0.12F), duty = weave.uniform(0.2F, 0.5F);
  const cv::Scalar thread = (look.top + look.second * 2) / 3;
  if (look.pattern == Pattern::kStripes || look.pattern == Pattern::kChecks) {
    for (int i = 0; i * pitch < 1.5F; ++i) part.band(i * pitch, (i + duty) * pitch, thread);
  }
  if (look.pattern == Pattern::kChecks) {
    for (int i = 0; i * pitch < 2 * part.back(); ++i) {
      const float left = i * pitch - part.back();
      part.patch(left, left + duty * pitch, 0, 2, look.second, 0.5F);
    }
  }
  if (look.pattern == Pattern::kBlock)
    part.band(1.1F + duty / 2, 1.2F + duty / 2 + 2 * pitch, look.second);
  for (int i = 0; look.pattern == Pattern::kSpots && i < 600 * part.back(); ++i) {
    const cv::Point2f at{weave.uniform(-part.back(), part.back()), weave.uniform(0.3F, 1.45F)};
    part.oval(at, {pitch / 5, pitch / 5}, look.second, 0.8F);
  }
}

void paint_neckline(Painter& trunk, const Appearance& look, cv::RNG& random) {
  const cv::Scalar neck = look.skin * 0.85;
  const float depth = random.uniform(0.02F, look.woman ? 0.1F : 0.05F);
  trunk.band(look.neckline == Neckline::kRound || look.neckline == Neckline::kVee ? 1.462F : 1.485F,
             2, neck);
  if (look.neckline == Neckline::kRound) trunk.oval({0, 1.465F}, {0.09F, depth}, neck, 1, 0.1F);
  if (look.neckline == Neckline::kCollar) {
    trunk.patch(-0.003F, 0.003F, look.hem, 1.45F, look.top * 0.6, 0.7F);
    trunk.shape({{-0.2F, 1.47F}, {-0.07F, 1.4F}, {0, 1.44F}, {0.07F, 1.4F}, {0.2F, 1.47F}},
                look.top * 1.2 + cv::Scalar::all(10));
  }
  if (look.neckline != Neckline::kRound) {
    trunk.shape({{-0.11F, 1.49F}, {0, 1.44F - depth}, {0.11F, 1.49F}}, neck);
  }
  trunk.oval({0, 1.505F}, {0.22F, 0.025F}, look.skin * 0.5, 0.7F, 0.8F);
}

void paint_trunk(Painter trunk, const Appearance& look, const cv::RNG& weave, cv::RNG& random) {
  paint_fabric(trunk, look, weave);
  if (look.pattern == Pattern::kPrint) {
    const float middle = chance(random, 0.8F) ? 0 : trunk.back() - 0.05F;
    for (int i = random.uniform(2, 9); i > 0; --i) {
      const cv::Point2f at{middle + random.uniform(-0.07F, 0.07F), random.uniform(1.17F, 1.34F)};
      trunk.oval(at, {random.uniform(0.01F, 0.06F), random.uniform(0.008F, 0.04F)},
                 i % 3 == 0 ? look.top : look.second, 1, 0.15F);
    }
  }
  if (look.open_jacket) {
    const float gap = random.uniform(0.0F, 0.07F);
    trunk.shape(
        {{-gap, 0.8F}, {gap, 0.8F}, {gap, 1.2F}, {0.1F, 1.47F}, {-0.1F, 1.47F}, {-gap, 1.2F}},
        look.second);
    if (chance(random, 0.2F)) trunk.patch(-0.015F, 0.015F, 1.05F, 1.42F, look.accessory);
  }
  trunk.band(0, look.hem, look.bottom);
  trunk.band(look.hem - (look.hem > 0.98F ? 0.035F : 0.012F), look.hem, look.bottom * 0.5);
  for (const float side : {-1.0F, 1.0F}) {
    trunk.oval({side * trunk.back() / 2, 1.2F}, {0.06F, 0.17F}, kBlack, 0.4F, 0.9F);
    if (look.backpack) trunk.patch(side * 0.09F, side * 0.125F, 1.15F, 1.44F, look.accessory);
  }
  trunk.mottle({22, 7}, random.uniform(0.02F, 0.08F));
  trunk.mottle({7, 18}, random.uniform(0.01F, 0.06F));
  paint_neckline(trunk, look, random);
}

}  // namespace

cv::Mat3b paint_atlas(const Appearance& look, cv::RNG& random) {
  cv::Mat3b atlas(kAtlasSide, kAtlasSide);
  const cv::RNG weave(random.next());
  paint_head(atlas, look, random);
  paint_trunk({atlas, kTrunkSheet, random}, look, weave, random);

  Painter arm(atlas, kArmSheet, random);
  paint_fabric(arm, look, weave);
  arm.mottle({7, 20}, 0.05F);
  arm.band(0, look.sleeve_end, look.skin);
  arm.band(0, 0.75F, look.skin * 0.88);

  Painter skirt(atlas, kSkirtSheet, random);
  paint_fabric(skirt, look, weave);
  if (!look.long_top) skirt.band(0, look.hem, look.bottom);
  skirt.mottle({28, 3}, 0.09F);

  Painter leg(atlas, kLegSheet, random);
  leg.fill(look.bottom);
  leg.oval({0, 0.65F}, {0.06F, 0.2F}, look.bottom * 1.3, random.uniform(0.0F, 0.8F), 0.9F);
  leg.mottle({8, 20}, random.uniform(0.02F, 0.07F));
  leg.band(0, look.trouser_end, look.skin);
  leg.band(0, chance(random, 0.1F) ? 0.3F : 0.085F, look.shoes);
  leg.band(0, 0.02F, chance(random, 0.4F) ? cv::Scalar::all(210) : kBlack * 2);
  return atlas;
}

}  // namespace tagalong::render
