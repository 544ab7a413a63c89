#include "core/image/camera_map.hpp"

#include "core/image/resample.hpp"
#include "core/kernels/interpolate.hpp"

namespace tagalong {
namespace {

// The lenses are evaluated once every kCell pixels, and interpolated in between.
constexpr int kCell = 8;
constexpr int kSubpixels = 256;
constexpr int kMaxSamplesASide = 4;

int nodes_across(int pixels) { return (pixels - 1) / kCell + 2; }

bool distorts(const Camera& camera) {
  return camera.k1 != 0 || camera.k2 != 0 || camera.k3 != 0 || camera.p1 != 0 || camera.p2 != 0;
}

bool same(const Camera& a, const Camera& b) {
  return a.width == b.width && a.height == b.height && a.fx == b.fx && a.fy == b.fy &&
         a.cx == b.cx && a.cy == b.cy && a.k1 == b.k1 && a.k2 == b.k2 && a.k3 == b.k3 &&
         a.p1 == b.p1 && a.p2 == b.p2;
}

// How far off the axis the lens polynomial keeps growing, up to `limit`. Beyond that it folds
// over, and would show the middle of the picture a second time.
float unfolded_radius(const Camera& camera, float limit) {
  constexpr int kSteps = 64;
  for (int step = 1; step <= kSteps; ++step) {
    const float radius = limit * step / kSteps;
    const float r2 = radius * radius;
    const float slope = 1 + r2 * (3 * camera.k1 + r2 * (5 * camera.k2 + r2 * 7 * camera.k3));
    if (slope <= 0) return radius;
  }
  return limit;
}

// NaN becomes the lower bound.
int32_t to_subpixels(float position) {
  constexpr float kReach = 2 * kMaxFrameSide;
  const float bounded = position > -kReach ? math::min(position, kReach) : -kReach;
  return math::round_to_int((bounded - 0.5F) * kSubpixels);
}

int sample_at(const GreyView& image, int32_t x, int32_t y) {
  x = math::clamp<int32_t>(x, 0, (image.width - 1) * kSubpixels);
  y = math::clamp<int32_t>(y, 0, (image.height - 1) * kSubpixels);
  const int left = x / kSubpixels;
  const int above = y / kSubpixels;
  const kernels::RowPair rows{image.row(above), image.row(math::min(above + 1, image.height - 1)),
                              image.step, kernels::interpolation_weight(y * kSubpixels)};
  return kernels::interpolate(rows, left * image.step, left + 1 < image.width ? image.step : 0,
                              kernels::interpolation_weight(x * kSubpixels));
}

// The mean over a footprint of `width` by `height`, from samples up to 1.5 pixels apart.
uint8_t mean_around(const GreyView& image, int32_t x, int32_t y, int32_t width, int32_t height) {
  const int side =
      math::min<int>(math::max(width, height) / (3 * kSubpixels / 2) + 1, kMaxSamplesASide);
  int sum = 0;
  for (int row = 1 - side; row < side; row += 2) {
    for (int column = 1 - side; column < side; column += 2) {
      sum += sample_at(image, x + width * column / (2 * side), y + height * row / (2 * side));
    }
  }
  return static_cast<uint8_t>((sum + side * side / 2) / (side * side));
}

}  // namespace

Status CameraMap::init(const Camera& from, const Camera& to, Arena& arena) {
  if (const Status status = from.check(); !status.ok()) return status;
  if (const Status status = to.check(); !status.ok()) return status;
  from_ = from;
  to_ = to;
  identity_ = same(from, to);
  grid_ = nullptr;
  if (identity_ || !(distorts(from) || distorts(to))) return {};
  grid_ = arena.take<Node>(nodes_across(to.width) * nodes_across(to.height));
  if (grid_ != nullptr) fill_grid();
  return arena.status();
}

void CameraMap::fill_grid() {
  constexpr float kWidestRadius = 4;  // 76 degrees off the axis
  const float reach = unfolded_radius(from_, kWidestRadius);
  Node* node = grid_;
  for (int row = 0; row < nodes_across(to_.height); ++row) {
    for (int column = 0; column < nodes_across(to_.width); ++column) {
      Vector3 ray = to_.ray({column * kCell + 0.5F, row * kCell + 0.5F});
      ray.x = math::max(1.0F, math::sqrt(ray.y * ray.y + ray.z * ray.z) / reach);
      const Pixel seen = from_.project(ray);
      *node++ = {to_subpixels(seen.x), to_subpixels(seen.y)};
    }
  }
}

void CameraMap::apply(const GreyView& image, uint8_t* out) const {
  if (grid_ != nullptr) return apply_grid(image, out);
  const float across = from_.fx / to_.fx;
  const float down = from_.fy / to_.fy;
  const Box region{from_.cx - to_.cx * across, from_.cy - to_.cy * down, to_.width * across,
                   to_.height * down};
  resample(image, region, to_.width, to_.height, out);
}

void CameraMap::apply_grid(const GreyView& image, uint8_t* out) const {
  const auto between = [](const Node& a, const Node& b, int part) {
    return Node{a.x + (b.x - a.x) * part / kCell, a.y + (b.y - a.y) * part / kCell};
  };
  const int columns = nodes_across(to_.width);
  for (int y = 0; y < to_.height; ++y) {
    const Node* above = grid_ + y / kCell * columns;
    for (int x = 0; x < to_.width; x += kCell, ++above) {
      const Node* below = above + columns;
      const Node left = between(above[0], below[0], y % kCell);
      const Node right = between(above[1], below[1], y % kCell);
      const int32_t width = math::abs(right.x - left.x) / kCell;
      const int32_t height = math::abs(below->y - above->y) / kCell;
      for (int part = 0; part < math::min(kCell, to_.width - x); ++part) {
        const Node at = between(left, right, part);
        *out++ = mean_around(image, at.x, at.y, width, height);
      }
    }
  }
}

}  // namespace tagalong
