#include "core/network/pose.hpp"

namespace tagalong::network {
namespace {

constexpr float kNearest = 0.3F;      // m
constexpr float kFurthest = 10;       // m
constexpr float kBoxSide = 0.5F;      // m: the head and the shoulders
constexpr float kFaintDetail = 1;     // grey levels; below this nobody is reported
constexpr float kClearDetail = 4;     // grey levels; from here the confidence is at its highest
constexpr float kLookAround = 0.75F;  // of the box
constexpr int kCells = 8;             // on each side of the region that is examined
constexpr int kSamples = 4;           // on each side of a cell

// How far a block of four values is from any sum of a row pattern and a column pattern.
int twist(int top_left, int top_right, int bottom_left, int bottom_right) {
  return math::abs(top_left - top_right - bottom_left + bottom_right);
}

// The contrast, in grey levels, that the sensor does not explain. Cell means shed most of its
// noise, and their twist sheds banding and smooth shading. What noise is left is judged from pixels
// two apart, because compression and demosaicing make neighbours alike.
float detail_in(const GreyView& image, const Box& box) {
  constexpr int kSide = kCells * kSamples;
  const int shorter = math::min(image.width, image.height);
  if (shorter < kSide) return kClearDetail;  // too few pixels to tell
  const int pitch = math::clamp(math::round_to_int(box.width / kSide), 1, shorter / kSide);
  const int side = kSide * pitch;
  const int left =
      math::clamp(math::round_to_int(box.centre_x()) - side / 2, 0, image.width - side);
  const int top =
      math::clamp(math::round_to_int(box.centre_y()) - side / 2, 0, image.height - side);

  const auto at = [&](int x, int y) { return image.at(left + x * pitch, top + y * pitch); };
  int cells[kCells][kCells] = {};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) cells[y / kSamples][x / kSamples] += at(x, y);
  }
  int coarse = 0;
  for (int y = 1; y < kCells; ++y) {
    for (int x = 1; x < kCells; ++x) {
      coarse += twist(cells[y - 1][x - 1], cells[y - 1][x], cells[y][x - 1], cells[y][x]);
    }
  }
  int fine = 0;
  for (int y = 2; y < kSide; y += 2) {
    for (int x = 2; x < kSide; x += 2) {
      fine += twist(at(x - 2, y - 2), at(x, y - 2), at(x - 2, y), at(x, y));
    }
  }
  constexpr float kCoarseCount = (kCells - 1) * (kCells - 1) * kSamples * kSamples;
  constexpr float kFineCount = (kSide / 2.0F - 1) * (kSide / 2.0F - 1);
  // White noise makes the first mean a quarter of the second, and compressed noise about half.
  return coarse / kCoarseCount - 0.6F * fine / kFineCount;
}

// A network often points a little beside the head, so a blank box is looked around before it
// counts as nobody.
float detail_near(const GreyView& image, const Box& box) {
  float most = detail_in(image, box);
  for (int place = 0; place < 9 && most < kFaintDetail; ++place) {
    const int right = place % 3 - 1;
    const int down = place / 3 - 1;
    const Box beside{box.x + right * box.width * kLookAround,
                     box.y + down * box.height * kLookAround, box.width, box.height};
    most = math::max(most, detail_in(image, beside));
  }
  return most;
}

}  // namespace

Pose pose_of(const Model& model, const int32_t* outputs) {
  const OutputScale* scales = model.output_scales();
  const auto value = [&](int i) { return static_cast<float>(outputs[i]) * scales[i].scale; };
  return {{value(0), value(1), value(2)}, value(3)};
}

Sighting sighting_of(const Pose& pose, const GreyView& image, const Camera& camera) {
  const Vector3& head = pose.head;
  if (!math::within(head.x, kNearest, kFurthest) || !math::is_finite(pose.phi)) return {};
  const Pixel centre = camera.project(head);
  const Box box =
      Box::around(centre.x, centre.y, camera.fx * kBoxSide / head.x, camera.fy * kBoxSide / head.x);
  // Some of the box must be in view.
  if (!math::within(box.x, -box.width, 1.0F * camera.width) ||
      !math::within(box.y, -box.height, 1.0F * camera.height)) {
    return {};
  }
  const float detail = detail_near(image, box);
  if (detail < kFaintDetail) return {};
  Sighting sighting;
  sighting.found = true;
  sighting.confidence = kMaxPoseConfidence * math::min(detail / kClearDetail, 1.0F);
  sighting.box = box;
  sighting.position = head;
  sighting.range_source = RangeSource::kNetwork;
  sighting.has_facing = true;
  sighting.facing = math::clamp(pose.phi, -math::kPi, math::kPi);
  return sighting;
}

}  // namespace tagalong::network
