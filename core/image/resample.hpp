#pragma once

#include <stdint.h>

#include "core/image/box.hpp"
#include "core/image/view.hpp"

namespace tagalong {

// Reads a region of an image as a dense patch of another size, a row at a time. The region may lie
// partly or wholly outside the image, whose edge is then repeated. Cost follows the patch alone:
// a pixel is interpolated from 4 of the image's or, when shrinking over twofold, averages up to 16.
class Resampler {
 public:
  Resampler(const GreyView& image, const Box& region, int width, int height);

  void row(int y, uint8_t* out) const;

 private:
  // Positions in the image, in 1/65536 of a pixel, with pixel centres at whole numbers.
  struct Axis {
    Axis(float start, float length, int samples);
    int32_t at(int sample) const { return first + sample * step; }
    int32_t first;
    int32_t step;
  };

  void interpolated_row(int y, uint8_t* out) const;
  void averaged_row(int y, uint8_t* out) const;

  GreyView image_;
  Axis x_;
  Axis y_;
  int width_;
  int inside_begin_;  // samples from here to inside_end_ have both neighbours in the image
  int inside_end_;
};

void resample(const GreyView& image, const Box& region, int width, int height, uint8_t* out);

}  // namespace tagalong
