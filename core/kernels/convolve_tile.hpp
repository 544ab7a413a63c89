#pragma once

#include "core/kernels/convolve.hpp"

// What the forms of convolve() share: walking the tiles, and gathering each window's inputs.
namespace tagalong::kernels {

// A first layer has so many short rows that its usual shape, 5x5 on one channel, is worth
// unrolling. A patch's kStemRow says how many taps to copy for each row, as more may be quicker.
constexpr int kStemSide = 5;

// The outputs of one tile, counted in pixels.
struct Tile {
  int first_output;
  int outputs;
};

// A Patch holds one window's inputs in its form's own layout. It has clear(taps), which zeroes it,
// and copy(first tap, from, count).
template <class Patch>
void gather_any_window(const Convolution& job, int left, int top, Patch patch) {
  const LayerShape shape = job.filters.shape;
  const int first_column = math::max(-left, 0);
  const int columns = math::min(shape.input_width - left, shape.kernel_width) - first_column;
  const int first_row = math::max(-top, 0);
  const int end_row = math::min(shape.input_height - top, shape.kernel_height);
  if (columns < shape.kernel_width || end_row - first_row < shape.kernel_height) {
    patch.clear(shape.taps());
  }
  const int depth = shape.input_channels;
  for (int row = first_row; row < end_row; ++row) {
    const uint8_t* from =
        job.input + (top + row) * job.input_stride + (left + first_column) * job.input_step;
    const int tap = (row * shape.kernel_width + first_column) * depth;
    if (job.input_step == depth) {
      patch.copy(tap, from, columns * depth);
    } else {
      for (int i = 0; i < columns; ++i)
        patch.copy(tap + i * depth, from + i * job.input_step, depth);
    }
  }
}

template <class Patch>
inline void gather_stem_window(const uint8_t* from, ptrdiff_t stride, Patch patch) {
#pragma GCC unroll 5
  for (int row = 0; row < kStemSide; ++row) {
    patch.copy(row * kStemSide, from + row * stride, Patch::kStemRow);
  }
}

// For each tile of the job, fills `patch_of(window)` for its windows and calls `compute(tile)`.
// The last tile may fill fewer than kTileWindows.
template <class PatchOf, class Compute>
inline void for_each_tile(const Convolution& job, PatchOf patch_of, Compute compute) {
  const LayerShape shape = job.filters.shape;
  const bool stem = job.input_step == 1 && shape.input_channels == 1 &&
                    shape.kernel_width == kStemSide && shape.kernel_height == kStemSide;
  const auto gather = [&](int column, int row, int window) {
    const int left = column * shape.stride - shape.padding;
    const int top = row * shape.stride - shape.padding;
    if (stem && math::within(left, 0, shape.input_width - decltype(patch_of(0))::kStemRow) &&
        math::within(top, 0, shape.input_height - kStemSide)) {
      gather_stem_window(job.input + top * job.input_stride + left, job.input_stride,
                         patch_of(window));
    } else {
      gather_any_window(job, left, top, patch_of(window));
    }
  };
  const int width = shape.width();
  const int pixels = width * shape.height();
  const int per_tile = shape.pool == 2 ? 1 : kTileWindows;
  int x = job.first_tile * per_tile % width;
  int y = job.first_tile * per_tile / width;
  for (int index = job.first_tile; index < job.end_tile; ++index) {
    const Tile tile{index * per_tile, math::min(per_tile, pixels - index * per_tile)};
    for (int output = 0; output < tile.outputs; ++output) {
      if (shape.pool == 2) {
        for (int i = 0; i < kTileWindows; ++i) gather(2 * x + i % 2, 2 * y + i / 2, i);
      } else {
        gather(x, y, output);
      }
      if (++x == width) {
        x = 0;
        ++y;
      }
    }
    compute(tile);
  }
}

using TileSums = int32_t[kTileWindows];  // of one channel

// Pools, rescales and stores `count` channels of a tile. `to_byte` holds a value to 0..255.
template <class ToByte>
inline void finish_tile(const Convolution& job, Tile tile, int first_channel, int count,
                        const TileSums* sums, ToByte to_byte) {
  const int channels = job.filters.shape.channels;
  const int start = tile.first_output * channels + first_channel;
  if (job.filters.rescales == nullptr) {
    int32_t* out = static_cast<int32_t*>(job.output) + start;
    for (int output = 0; output < tile.outputs; ++output, out += channels) {
      for (int i = 0; i < count; ++i) out[i] = sums[i][output];
    }
    return;
  }
  const Rescale* rescales = job.filters.rescales + first_channel;
  uint8_t* out = static_cast<uint8_t*>(job.output) + start;
  if (job.filters.shape.pool == 2) {
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) {
      const int32_t* sum = sums[i];
      out[i] = to_byte(
          rescales[i].unclamped(math::max(math::max(sum[0], sum[1]), math::max(sum[2], sum[3]))));
    }
    return;
  }
  for (int output = 0; output < tile.outputs; ++output, out += channels) {
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) out[i] = to_byte(rescales[i].unclamped(sums[i][output]));
  }
}

}  // namespace tagalong::kernels
