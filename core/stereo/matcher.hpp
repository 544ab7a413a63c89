#pragma once

#include "core/base/arena.hpp"
#include "core/image/resample.hpp"
#include "core/kernels/stereo.hpp"

namespace tagalong {

struct MatchSettings {
  int max_columns = 1;
  int min_disparity = 0;
  int levels = 16;      // disparities tried; a multiple of 16
  int block = 11;       // odd, px on a side
  int uniqueness = 10;  // percent by which the best match must beat every distant one
};

// The pixels to match. Each covers `scale` of the image's on a side.
struct MatchRegion {
  float x = 0;
  float y = 0;
  int columns = 1;
  int rows = 1;
  float scale = 1;
};

// Block matching on horizontal gradients, which ignores a difference in the cameras' exposure.
class StereoMatcher {
 public:
  static constexpr float kNoMatch = -1e9F;

  Status init(const MatchSettings& settings, Arena& arena);

  // Writes columns * rows disparities, in the region's pixels and to a fraction of one. A point at
  // infinity lies `offset_x`, `offset_y` further right and down in `left` than in `right`.
  void match(const GreyView& left, const GreyView& right, const MatchRegion& region, float offset_x,
             float offset_y, float* disparities);

 private:
  // The latest rows of one image's gradient.
  class GradientRows {
   public:
    void init(int max_width, int rows, Arena& arena);
    void start(const Resampler& pixels, int width);
    void advance(const Resampler& pixels, int row, int width);
    uint8_t* row(int index) const { return gradients_ + index % rows_ * stride_; }

   private:
    uint8_t* line(int index) const { return lines_ + index % 3 * stride_; }

    int stride_ = 0;
    int rows_ = 0;
    uint8_t* lines_ = nullptr;
    uint8_t* gradients_ = nullptr;
  };

  float disparity(const kernels::CostMinimum& minimum) const;

  MatchSettings settings_;
  GradientRows left_;
  GradientRows right_;
  uint16_t* costs_ = nullptr;
  kernels::CostMinimum* minima_ = nullptr;
};

}  // namespace tagalong
