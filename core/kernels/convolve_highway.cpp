#include "core/kernels/convolve_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/convolve_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef TAGALONG_PREPARED_FILTERS
#define TAGALONG_PREPARED_FILTERS
namespace tagalong::kernels {
namespace {

// A group of channels, rearranged so that a vector holds one lane for each: the three words of
// their Rescale, and then four taps at a time.
struct PreparedGroup {
  static constexpr int kRowBytes = 4 * kChannelGroup;
  enum Row { kOffsetLow, kOffsetHigh, kMultiplier, kWeights };

  static int quads(const LayerShape& shape) { return (shape.taps() + 3) / 4; }
  static size_t bytes(int quads) { return (kWeights + quads) * kRowBytes; }
  static size_t lane(int quads, int channel) {
    return channel / kChannelGroup * bytes(quads) + channel % kChannelGroup * 4;
  }
};

}  // namespace
}  // namespace tagalong::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<int32_t, kChannelGroup>;
using Sums = hn::Vec<Words>;

HWY_INLINE Sums load_row(const uint8_t* lanes, int row) {
  const hn::Repartition<uint8_t, Words> bytes;
  return hn::BitCast(Words(), hn::LoadU(bytes, lanes + row * PreparedGroup::kRowBytes));
}

// Rescale::unclamped() in 32-bit lanes: the high words of product and offset, and their carry.
HWY_INLINE Sums rescale(Sums sums, const uint8_t* lanes) {
  const hn::RebindToUnsigned<Words> naturals;
  const Sums multiplier = load_row(lanes, PreparedGroup::kMultiplier);
  const auto offset = hn::BitCast(naturals, load_row(lanes, PreparedGroup::kOffsetLow));
  const auto low = hn::Add(hn::BitCast(naturals, hn::Mul(sums, multiplier)), offset);
  const Sums minus_carry = hn::BitCast(Words(), hn::VecFromMask(naturals, hn::Lt(low, offset)));
  return hn::Sub(
      hn::Add(hn::MulHigh(sums, multiplier), load_row(lanes, PreparedGroup::kOffsetHigh)),
      minus_carry);
}

// Pools, rescales and stores one vector of channels.
HWY_INLINE void finish(const Convolution& job, Tile tile, int channel, const uint8_t* lanes,
                       Sums* sums) {
  const hn::Rebind<uint8_t, Words> narrow;
  const LayerShape& shape = job.filters.shape;
  if (shape.pool == 2) sums[0] = hn::Max(hn::Max(sums[0], sums[1]), hn::Max(sums[2], sums[3]));
  const size_t count = job.end_channel - channel;
  HWY_UNROLL(4)
  for (int output = 0; output < kTileWindows; ++output) {
    if (output >= tile.outputs) break;
    const int index = (tile.first_output + output) * shape.channels + channel;
    if (job.filters.rescales == nullptr) {
      hn::StoreN(sums[output], Words(), static_cast<int32_t*>(job.output) + index, count);
    } else {
      hn::StoreN(hn::DemoteTo(narrow, rescale(sums[output], lanes)), narrow,
                 static_cast<uint8_t*>(job.output) + index, count);
    }
  }
}

// Four windows by `Vectors` vectors of channels, all summed in registers.
template <int Vectors>
HWY_INLINE void convolve_block(const Convolution& job, Tile tile, int channel,
                               const uint8_t* patches, int quads) {
  const Words d;
  const hn::Repartition<uint8_t, Words> inputs;
  const hn::Repartition<int8_t, Words> weights;
  constexpr int kLanes = hn::MaxLanes(d);
  const uint8_t* lanes[Vectors];
  Sums sums[Vectors][kTileWindows];
  for (int i = 0; i < Vectors; ++i) {
    lanes[i] = job.filters.prepared + PreparedGroup::lane(quads, channel + i * kLanes);
    for (Sums& sum : sums[i]) sum = hn::Zero(d);
  }
  for (int quad = 0; quad < quads; ++quad) {
    HWY_UNROLL(4)
    for (int window = 0; window < kTileWindows; ++window) {
      int32_t four;
      hwy::CopyBytes<4>(patches + 4 * (window * quads + quad), &four);
      HWY_UNROLL(4)
      for (int i = 0; i < Vectors; ++i) {
        sums[i][window] = hn::SumOfMulQuadAccumulate(
            d, hn::BitCast(inputs, hn::Set(d, four)),
            hn::BitCast(weights, load_row(lanes[i], PreparedGroup::kWeights + quad)),
            sums[i][window]);
      }
    }
  }
  HWY_UNROLL(4)
  for (int i = 0; i < Vectors; ++i) finish(job, tile, channel + i * kLanes, lanes[i], sums[i]);
}

HWY_FLATTEN void convolve(const Convolution& shared_job, uint8_t* scratch) {
  constexpr int kLanes = hn::MaxLanes(Words());
  const Convolution job = shared_job;  // stores to bytes could alias the caller's
  const int quads = PreparedGroup::quads(job.filters.shape);
  const auto patch_of = [&](int window) { return BytePatch{scratch + 4 * window * quads}; };
  for_each_tile(job, patch_of, [&](Tile tile) HWY_ATTR {
    int channel = job.first_channel;
    for (; channel + kLanes < job.end_channel; channel += 2 * kLanes) {
      convolve_block<2>(job, tile, channel, scratch, quads);
    }
    if (channel < job.end_channel) convolve_block<1>(job, tile, channel, scratch, quads);
  });
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(convolve);

ConvolutionMemory tuned::measure_convolution(const LayerShape& shape) {
  const int quads = PreparedGroup::quads(shape);
  return {PreparedGroup::lane(quads, math::round_up(shape.channels, kChannelGroup)),
          static_cast<size_t>(4 * kTileWindows * quads)};
}

void tuned::prepare_filters(const Filters& filters, uint8_t* prepared) {
  const LayerShape& shape = filters.shape;
  __builtin_memset(prepared, 0, tuned::measure_convolution(shape).prepared_bytes);
  for (int channel = 0; channel < shape.channels; ++channel) {
    uint8_t* lane = prepared + PreparedGroup::lane(PreparedGroup::quads(shape), channel);
    const auto row = [lane](int index) { return lane + index * PreparedGroup::kRowBytes; };
    if (filters.rescales != nullptr) {
      const Rescale& rescale = filters.rescales[channel];
      hwy::CopyBytes<4>(&rescale.offset_low, row(PreparedGroup::kOffsetLow));
      hwy::CopyBytes<4>(&rescale.offset_high, row(PreparedGroup::kOffsetHigh));
      hwy::CopyBytes<4>(&rescale.multiplier, row(PreparedGroup::kMultiplier));
    }
    for (int tap = 0; tap < shape.taps(); ++tap) {
      row(PreparedGroup::kWeights + tap / 4)[tap % 4] =
          filters.weights[shape.weight_index(channel, tap)];
    }
  }
}

void tuned::convolve(const Convolution& job, uint8_t* scratch) {
  HWY_DYNAMIC_DISPATCH(convolve)(job, scratch);
}
}  // namespace tagalong::kernels
#endif
