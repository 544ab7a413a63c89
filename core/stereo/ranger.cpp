#include "core/stereo/ranger.hpp"

namespace tagalong {
namespace {

constexpr int kBlock = 11;
// Matching is scaled to the box, so these cover any range for a baseline of up to 0.2 m.
constexpr int kMinDisparity = -2, kLevels = 16;
// The block stays on the person, and on the head of a head-and-shoulders box.
constexpr float kShareOfBox = 0.39F;

}  // namespace

Status StereoRanger::init(Arena& arena) {
  return matcher_.init({1, kMinDisparity, kLevels, kBlock}, arena);
}

float StereoRanger::disparity(const Frame& frame, const Box& box, float offset_x, float offset_y) {
  if (!frame.partner.valid()) return StereoMatcher::kNoMatch;
  const float scale = math::max(kShareOfBox * math::min(box.width, box.height) / kBlock, 0.6F);
  float found = 0;
  matcher_.match(frame.image, frame.partner,
                 {box.centre_x() - scale / 2, box.centre_y() - scale / 2, 1, 1, scale}, offset_x,
                 offset_y, &found);
  return found == StereoMatcher::kNoMatch ? found : found * scale;
}

}  // namespace tagalong
