#include "core/kernels/convolve_tile.hpp"

namespace tagalong::kernels::plain {
namespace {

// The windows of a tile lie side by side for each tap, so that one pointer reaches them all.
struct Patch {
  static constexpr int kStemRow = kStemSide;
  uint8_t* bytes;

  void clear(int taps) const {
    for (int tap = 0; tap < taps; ++tap) bytes[tap * kTileWindows] = 0;
  }
  void copy(int tap, const uint8_t* from, int count) const {
    uint8_t* to = bytes + tap * kTileWindows;
    for (int i = 0; i < count; ++i) to[i * kTileWindows] = from[i];
  }
};

void multiply_pair(const int8_t* weights, const uint8_t* inputs, int taps, TileSums* sums) {
  TileSums even = {};
  TileSums odd = {};
  for (const int8_t* end = weights + 2 * taps; weights != end;
       weights += 2, inputs += kTileWindows) {
    for (int window = 0; window < kTileWindows; ++window) {
      even[window] += weights[0] * inputs[window];
      odd[window] += weights[1] * inputs[window];
    }
  }
  for (int window = 0; window < kTileWindows; ++window) {
    sums[0][window] = even[window];
    sums[1][window] = odd[window];
  }
}

}  // namespace

ConvolutionMemory measure_convolution(const LayerShape& shape) {
  return {0, static_cast<size_t>(kTileWindows * shape.taps())};
}

void prepare_filters(const Filters& /*filters*/, uint8_t* /*prepared*/) {}

void convolve(const Convolution& job, uint8_t* scratch) {
  const LayerShape shape = job.filters.shape;
  const auto patch_of = [scratch](int window) { return Patch{scratch + window}; };
  const auto to_byte = [](int32_t value) {
    return static_cast<uint8_t>(math::clamp<int32_t>(value, 0, 255));
  };
  for_each_tile(job, patch_of, [&](Tile tile) {
    for (int first = job.first_channel; first < job.end_channel; first += kChannelGroup) {
      const int count = math::min(kChannelGroup, job.end_channel - first);
      TileSums sums[kChannelGroup];
      for (int i = 0; i < count; i += 2) {
        multiply_pair(job.filters.weights + shape.weight_index(first + i, 0), scratch, shape.taps(),
                      sums + i);
      }
      finish_tile(job, tile, first, count, sums, to_byte);
    }
  });
}

}  // namespace tagalong::kernels::plain
