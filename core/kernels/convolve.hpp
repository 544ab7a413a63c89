#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/base/math.hpp"
#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

// Each weight that is fetched serves this many windows: those of one pooled output, or else those
// of consecutive outputs.
constexpr int kTileWindows = 4;

// A convolution with zero padding, then max pooling. A dense layer is one whose kernel is as large
// as its input. Activations are in (row, column, channel) order.
struct LayerShape {
  int input_width = 0;
  int input_height = 0;
  int input_channels = 0;
  int kernel_width = 1;
  int kernel_height = 1;
  int stride = 1;
  int padding = 0;  // on every side
  int pool = 1;     // 1 for none, or 2 for 2x2 with stride 2; an odd last row or column is dropped
  int channels = 0;

  constexpr int width() const { return outputs_along(input_width, kernel_width); }
  constexpr int height() const { return outputs_along(input_height, kernel_height); }
  constexpr int outputs() const { return width() * height() * channels; }
  constexpr int taps() const { return kernel_height * kernel_width * input_channels; }
  constexpr int tiles() const {
    return (width() * height() * pool * pool + kTileWindows - 1) / kTileWindows;
  }

  // Filters are stored in pairs, interleaved tap by tap in (row, column, channel) order. Zeros
  // fill an odd count of either.
  constexpr int stored_taps() const { return math::round_up(taps(), 2); }
  constexpr int stored_weights() const { return math::round_up(channels, 2) * stored_taps(); }
  constexpr int weight_index(int channel, int tap) const {
    return (channel & ~1) * stored_taps() + 2 * tap + (channel & 1);
  }

  constexpr int outputs_along(int size, int kernel) const {
    return ((size + 2 * padding - kernel) / stride + 1) / pool;
  }
};

// Turns a channel's sum into a byte: (multiplier * sum + offset) >> 32, held to 0..255. The
// multiplier is never negative, so pooling can come first.
struct Rescale {
  uint32_t offset_low;
  int32_t offset_high;
  int32_t multiplier;

  constexpr int64_t offset() const { return offset_high * (int64_t{1} << 32) + offset_low; }
  constexpr int32_t unclamped(int32_t sum) const {
    return static_cast<int32_t>((int64_t{multiplier} * sum + offset()) >> 32);
  }
};

struct Filters {
  LayerShape shape;
  const int8_t* weights = nullptr;
  const Rescale* rescales = nullptr;  // without them the output is the int32_t sums themselves
  const uint8_t* prepared = nullptr;  // what prepare_filters() wrote
};

// A share of one layer's work. Channels are split at multiples of kChannelGroup.
constexpr int kChannelGroup = 16;
struct Convolution {
  Filters filters;
  const uint8_t* input;
  ptrdiff_t input_stride;  // bytes between rows
  ptrdiff_t input_step;    // bytes between pixels
  void* output;
  int first_tile;
  int end_tile;
  int first_channel;
  int end_channel;
};

struct ConvolutionMemory {
  size_t prepared_bytes;  // kept between frames; 0 on microcontrollers
  size_t scratch_bytes;   // for each share that runs at once
};

// What the Arm DSP form needs, which is more than the plain one does.
constexpr ConvolutionMemory wide_tile_memory(const LayerShape& shape) {
  return {0, shape.stored_taps() * kTileWindows * sizeof(int16_t)};
}

using MeasureConvolution = ConvolutionMemory(const LayerShape& shape);
using PrepareFilters = void(const Filters& filters, uint8_t* prepared);
using Convolve = void(const Convolution& job, uint8_t* scratch);

namespace plain {
MeasureConvolution measure_convolution;
PrepareFilters prepare_filters;
Convolve convolve;
}  // namespace plain
namespace tuned {
MeasureConvolution measure_convolution;
PrepareFilters prepare_filters;
Convolve convolve;
}  // namespace tuned

}  // namespace tagalong::kernels
