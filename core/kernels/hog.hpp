#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/kernels/forms.hpp"

// A row of histograms or features is stored as planes: plane p holds channels 2p and 2p + 1 of each
// position side by side, which is the operand of a dual multiply-add on every processor.
namespace tagalong::kernels {

constexpr int kMaxHogBins = 12;
// Tuned forms may read and write this many positions past `count`, up to a multiple of it.
constexpr int kHogOverrun = 16;

struct Planes {
  int16_t* data;
  int count;
  int stride;  // values from one plane to the next

  int16_t& at(int position, int channel) const {
    return data[channel / 2 * stride + 2 * position + channel % 2];
  }
};

// Directions evenly spread over half a turn, stretched until their longer component is 256.
struct Orientations {
  int bins;
  int16_t x[kMaxHogBins];
  int16_t y[kMaxHogBins];
};

// One row of `count` square cells. `pixels` has a border of one pixel all round them. Each central
// difference is split between the two nearest directions by the parallelogram rule, so no angle or
// square root is needed. With a single bin, it gets the longer component.
using CellHistograms = void(const uint8_t* pixels, int stride, int cell, const Orientations& bins,
                            int count, const Planes& out);

// Scales each position's channels to sum to 256 * sum / (sum + floor). The gain keeps
// `extra_bits` more than 8 fractional bits.
using NormaliseBlocks = void(const Planes& blocks, int count, int floor, int extra_bits);

// A window's weights, in the order row, plane, column, channel of the pair.
struct Filter {
  const int16_t* weights;
  int columns;
  int rows;
  int planes;
  int plane_stride;  // of the features
};

// The filter's dot product with the features at `count` neighbouring positions. Weights and
// features are aligned to 4 bytes.
using CorrelateRow = void(const Filter& filter, const int16_t* const* feature_rows, int count,
                          int32_t* scores);

// `features` against each of `units` rows of weights. `length` is a multiple of kDotMultiple, and
// `units` of kDotUnits. Both arrays are aligned to 4 bytes.
constexpr int kDotMultiple = 32;
constexpr int kDotUnits = 2;
using DotProducts = void(const int16_t* features, int length, const int16_t* weights, int units,
                         int32_t* sums);

namespace plain {
CellHistograms cell_histograms;
NormaliseBlocks normalise_blocks;
CorrelateRow correlate_row;
DotProducts dot_products;
}  // namespace plain
namespace tuned {
CellHistograms cell_histograms;
NormaliseBlocks normalise_blocks;
CorrelateRow correlate_row;
DotProducts dot_products;
}  // namespace tuned

}  // namespace tagalong::kernels
