#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

// Weights have 7 bits, so that a pixel blended along one axis fits a signed 16-bit lane.
constexpr int kWeightBits = 7;
constexpr int kFullWeight = 1 << kWeightBits;

struct RowPair {
  const uint8_t* above;
  const uint8_t* below;
  ptrdiff_t step;  // bytes between pixels
  int below_weight;
};

// The weight of the further pixel, for a position in 1/65536 of a pixel.
constexpr int interpolation_weight(int32_t position) {
  return (position >> (16 - kWeightBits)) & (kFullWeight - 1);
}

// Bilinear blend of the pixels at byte offsets `left` and `left + to_right`.
inline uint8_t interpolate(const RowPair& rows, ptrdiff_t left, ptrdiff_t to_right,
                           int right_weight) {
  const auto across = [&](const uint8_t* row) {
    return row[left] * kFullWeight + (row[left + to_right] - row[left]) * right_weight;
  };
  const int above = across(rows.above);
  const int blend = above * kFullWeight + (across(rows.below) - above) * rows.below_weight;
  return static_cast<uint8_t>((blend + kFullWeight * kFullWeight / 2) >> (2 * kWeightBits));
}

// Samples at `position`, `position + advance` and so on; each has a pixel on both sides.
using InterpolateRow = void(const RowPair& rows, int32_t position, int32_t advance, int count,
                            uint8_t* out);

namespace plain {
InterpolateRow interpolate_row;
}
namespace tuned {
InterpolateRow interpolate_row;
}

}  // namespace tagalong::kernels
