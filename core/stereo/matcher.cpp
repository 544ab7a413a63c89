#include "core/stereo/matcher.hpp"

namespace tagalong {
namespace {

// Clipping keeps one strong edge from outvoting the rest of a block.
constexpr int16_t kGradientCap = 24;

}  // namespace

void StereoMatcher::GradientRows::init(int max_width, int rows, Arena& arena) {
  stride_ = max_width + 2;
  rows_ = rows;
  lines_ = arena.take<uint8_t>(3 * stride_);
  gradients_ = arena.take<uint8_t>(rows * stride_);
}

void StereoMatcher::GradientRows::start(const Resampler& pixels, int width) {
  pixels.row(0, line(0));
  pixels.row(1, line(1));
  // Rows above the first are all alike, so they add nothing to a cost.
  for (int index = 0; index < rows_; ++index) __builtin_memset(row(index), 0, width);
}

void StereoMatcher::GradientRows::advance(const Resampler& pixels, int index, int width) {
  pixels.row(index + 2, line(index + 2));
  const uint8_t* above = line(index);
  const uint8_t* middle = line(index + 1);
  const uint8_t* below = line(index + 2);
  uint8_t* __restrict out = row(index);
  for (int x = 0; x < width; ++x) {
    const auto sobel = static_cast<int16_t>(
        above[x + 2] - above[x] + 2 * (middle[x + 2] - middle[x]) + below[x + 2] - below[x]);
    out[x] = static_cast<uint8_t>(math::clamp<int16_t>(sobel, -kGradientCap, kGradientCap) +
                                  kGradientCap);
  }
}

Status StereoMatcher::init(const MatchSettings& settings, Arena& arena) {
  if (!math::within(settings.levels, 1, kernels::kMaxStereoLevels) ||
      settings.levels % kernels::kStereoLevelMultiple != 0) {
    return Status::refused("the disparity levels must be a multiple of 16, up to 256");
  }
  if (!math::within(settings.block, 3, 31) || settings.block % 2 == 0) {
    return Status::refused("the matching block must be odd, 3 to 31 pixels");
  }
  if (!math::within(settings.max_columns, 1, kMaxFrameSide))
    return Status::refused("a region has 1 to 8192 columns");
  settings_ = settings;
  const int width = settings.max_columns + settings.block - 1;
  left_.init(width, settings.block + 1, arena);
  right_.init(width + settings.levels - 1, settings.block + 1, arena);
  costs_ = arena.take<uint16_t>(width * settings.levels);
  minima_ = arena.take<kernels::CostMinimum>(settings.max_columns);
  return arena.status();
}

void StereoMatcher::match(const GreyView& left, const GreyView& right, const MatchRegion& region,
                          float offset_x, float offset_y, float* disparities) {
  const int block = settings_.block;
  const int levels = settings_.levels;
  const int columns = math::min(region.columns, settings_.max_columns);
  const int width = columns + block - 1;
  const int right_width = width + levels - 1;
  const int height = region.rows + block - 1;
  const auto reader = [&](const GreyView& image, float shift_x, float shift_y, int pixels) {
    const float margin = 0.5F * (block + 1) * region.scale;
    return Resampler(image,
                     {region.x - margin - shift_x, region.y - margin - shift_y,
                      (pixels + 2) * region.scale, (height + 2) * region.scale},
                     pixels + 2, height + 2);
  };
  const Resampler left_pixels = reader(left, 0, 0, width);
  const Resampler right_pixels =
      reader(right, offset_x + (settings_.min_disparity + levels - 1) * region.scale, offset_y,
             right_width);

  left_.start(left_pixels, width);
  right_.start(right_pixels, right_width);
  __builtin_memset(costs_, 0, width * levels * sizeof *costs_);
  for (int row = 0; row < height; ++row) {
    left_.advance(left_pixels, row, width);
    right_.advance(right_pixels, row, right_width);
    // In a ring of block + 1 rows, the one after the newest is the one that leaves.
    kernels::fast::slide_costs({left_.row(row), right_.row(row)},
                               {left_.row(row + 1), right_.row(row + 1)}, width, levels, costs_);
    if (row < block - 1) continue;
    kernels::fast::find_minima(costs_, columns, block, levels, minima_);
    float* out = disparities + (row - block + 1) * region.columns;
    for (int x = 0; x < region.columns; ++x)
      out[x] = x < columns ? disparity(minima_[x]) : kNoMatch;
  }
}

// Sums of absolute differences rise as a V from their minimum, so two lines fit better than a
// parabola.
float StereoMatcher::disparity(const kernels::CostMinimum& minimum) const {
  const int slope = math::max(minimum.before, minimum.after) - minimum.cost;
  const bool at_end = minimum.level == 0 || minimum.level == settings_.levels - 1;
  if (at_end || slope == 0 || minimum.rival * 100 <= minimum.cost * (100 + settings_.uniqueness))
    return kNoMatch;
  const float level = minimum.level + 0.5F * (minimum.before - minimum.after) / slope;
  return settings_.min_disparity + settings_.levels - 1 - level;
}

}  // namespace tagalong
