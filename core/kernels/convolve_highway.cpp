#include "core/kernels/convolve_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/convolve_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<int32_t, kChannelGroup>;
using Sums = hn::Vec<Words>;
constexpr int kLanes = hn::MaxLanes(Words());

// A step multiplies as many taps as fill a 32-bit lane: four where one instruction does that
// without saturating, and elsewhere two, widened beforehand.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
using Weight = int8_t;

struct Patch {
  static constexpr int kStemRow = 8;
  uint8_t* bytes;

  void clear(int taps) const { __builtin_memset(bytes, 0, taps); }
  void copy(int tap, const uint8_t* from, int count) const {
    __builtin_memcpy(bytes + tap, from, count);
  }
};

HWY_INLINE Sums multiply_add(Sums inputs, Sums weights, Sums sums) {
  return hn::SumOfMulQuadAccumulate(Words(), hn::BitCast(hn::Repartition<uint8_t, Words>(), inputs),
                                    hn::BitCast(hn::Repartition<int8_t, Words>(), weights), sums);
}
#else
using Weight = int16_t;

struct Patch {
  static constexpr int kStemRow = 8;
  uint8_t* bytes;

  void clear(int taps) const { __builtin_memset(bytes, 0, 2 * taps); }
  void copy(int tap, const uint8_t* from, int count) const {
    widen<1>(tap, from, widen<8>(tap, from, widen<2 * kLanes>(tap, from, 0, count), count), count);
  }
  template <int Width>
  HWY_INLINE int widen(int tap, const uint8_t* from, int done, int count) const {
    const hn::FixedTag<uint16_t, Width> wide;
    const hn::FixedTag<uint8_t, Width> narrow;
    for (; done + Width <= count; done += Width) {
      hn::StoreU(hn::PromoteTo(wide, hn::LoadU(narrow, from + done)), wide,
                 reinterpret_cast<uint16_t*>(bytes) + tap + done);
    }
    return done;
  }
};

HWY_INLINE Sums multiply_add(Sums inputs, Sums weights, Sums sums) {
  const hn::Repartition<int16_t, Words> halves;
  return hn::Add(sums, hn::WidenMulPairwiseAdd(Words(), hn::BitCast(halves, inputs),
                                               hn::BitCast(halves, weights)));
}
#endif
constexpr int kTapsPerStep = 4 / sizeof(Weight);

// Prepared filters are groups of rows, each with a lane for every channel of the group: the three
// words of their Rescale, and then the weights of each step.
enum Row { kOffsetLow, kOffsetHigh, kMultiplier, kWeights };
constexpr size_t kRowBytes = 4 * kChannelGroup;

HWY_INLINE int steps_of(const LayerShape& shape) {
  return (shape.taps() + kTapsPerStep - 1) / kTapsPerStep;
}

// With a spare step, for what the last row of a stem copies too much.
HWY_INLINE size_t patch_bytes(size_t steps) { return 4 * (steps + 1); }

HWY_INLINE size_t lane_offset(int steps, size_t channel) {
  return channel / kChannelGroup * (kWeights + steps) * kRowBytes + channel % kChannelGroup * 4;
}

HWY_INLINE Sums load_row(const uint8_t* lanes, size_t row) {
  const hn::Repartition<uint8_t, Words> bytes;
  return hn::BitCast(Words(), hn::LoadU(bytes, lanes + row * kRowBytes));
}

// Rescale::unclamped() in 32-bit lanes: the high words of product and offset, and their carry.
HWY_INLINE Sums rescale(Sums sums, const uint8_t* lanes) {
  const hn::RebindToUnsigned<Words> naturals;
  const Sums multiplier = load_row(lanes, kMultiplier);
  const auto offset = hn::BitCast(naturals, load_row(lanes, kOffsetLow));
  const auto low = hn::Add(hn::BitCast(naturals, hn::Mul(sums, multiplier)), offset);
  const Sums minus_carry = hn::BitCast(Words(), hn::VecFromMask(naturals, hn::Lt(low, offset)));
  return hn::Sub(hn::Add(hn::MulHigh(sums, multiplier), load_row(lanes, kOffsetHigh)), minus_carry);
}

// Pools, rescales and stores one vector of channels.
HWY_INLINE void finish(const Convolution& job, Tile tile, int channel, const uint8_t* lanes,
                       Sums* sums) {
  const hn::Rebind<uint8_t, Words> narrow;
  const LayerShape& shape = job.filters.shape;
  if (shape.pool == 2) sums[0] = hn::Max(hn::Max(sums[0], sums[1]), hn::Max(sums[2], sums[3]));
  const int count = job.end_channel - channel;
  HWY_UNROLL(4)
  for (int output = 0; output < kTileWindows; ++output) {
    if (output >= tile.outputs) break;
    const int index = (tile.first_output + output) * shape.channels + channel;
    if (job.filters.rescales == nullptr) {
      hn::StoreN(sums[output], Words(), static_cast<int32_t*>(job.output) + index, count);
      continue;
    }
    const auto bytes = hn::DemoteTo(narrow, rescale(sums[output], lanes));
    uint8_t* out = static_cast<uint8_t*>(job.output) + index;
    count >= kLanes ? hn::StoreU(bytes, narrow, out) : hn::StoreN(bytes, narrow, out, count);
  }
}

// Four windows by `Vectors` vectors of channels, all summed in registers.
template <int Vectors>
HWY_INLINE void convolve_block(const Convolution& job, Tile tile, int channel,
                               const uint8_t* patches, size_t steps) {
  const uint8_t* lanes[Vectors];
  Sums sums[Vectors][kTileWindows];
  for (int i = 0; i < Vectors; ++i) {
    lanes[i] = job.filters.prepared + lane_offset(steps, channel + i * kLanes);
    for (Sums& sum : sums[i]) sum = hn::Zero(Words());
  }
  HWY_UNROLL(4)
  for (size_t step = 0; step < steps; ++step) {
    HWY_UNROLL(4)
    for (int window = 0; window < kTileWindows; ++window) {
      int32_t inputs;
      hwy::CopyBytes<4>(patches + window * patch_bytes(steps) + 4 * step, &inputs);
      HWY_UNROLL(4)
      for (int i = 0; i < Vectors; ++i) {
        sums[i][window] = multiply_add(hn::Set(Words(), inputs),
                                       load_row(lanes[i], kWeights + step), sums[i][window]);
      }
    }
  }
  HWY_UNROLL(4)
  for (int i = 0; i < Vectors; ++i) finish(job, tile, channel + i * kLanes, lanes[i], sums[i]);
}

HWY_NOINLINE void convolve_tile(const Convolution& job, Tile tile, const uint8_t* patches,
                                int steps) {
  int channel = job.first_channel;
  for (; channel + kLanes < job.end_channel; channel += 2 * kLanes) {
    convolve_block<2>(job, tile, channel, patches, steps);
  }
  if (channel < job.end_channel) convolve_block<1>(job, tile, channel, patches, steps);
}

// Each tile is gathered one ahead of its turn: reading back stores so fresh would stall.
HWY_FLATTEN void convolve(const Convolution& job, uint8_t* scratch) {
  const int steps = steps_of(job.filters.shape);
  uint8_t* filling = scratch;
  uint8_t* filled = scratch + kTileWindows * patch_bytes(steps);
  Tile waiting{0, 0};
  const auto patch_of = [&](int window) { return Patch{filling + window * patch_bytes(steps)}; };
  for_each_tile(job, patch_of, [&](Tile tile) {
    if (waiting.outputs > 0) convolve_tile(job, waiting, filled, steps);
    waiting = tile;
    uint8_t* const free = filled;
    filled = filling;
    filling = free;
  });
  convolve_tile(job, waiting, filled, steps);
}

ConvolutionMemory measure_convolution(const LayerShape& shape) {
  const int steps = steps_of(shape);
  return {lane_offset(steps, math::round_up(shape.channels, kChannelGroup)),
          2 * kTileWindows * patch_bytes(steps)};
}

void prepare_filters(const Filters& filters, uint8_t* prepared) {
  const LayerShape& shape = filters.shape;
  __builtin_memset(prepared, 0, measure_convolution(shape).prepared_bytes);
  for (int channel = 0; channel < shape.channels; ++channel) {
    uint8_t* lane = prepared + lane_offset(steps_of(shape), channel);
    if (filters.rescales != nullptr) {
      const Rescale& rescale = filters.rescales[channel];
      hwy::CopyBytes<4>(&rescale.offset_low, lane + kOffsetLow * kRowBytes);
      hwy::CopyBytes<4>(&rescale.offset_high, lane + kOffsetHigh * kRowBytes);
      hwy::CopyBytes<4>(&rescale.multiplier, lane + kMultiplier * kRowBytes);
    }
    for (int tap = 0; tap < shape.taps(); ++tap) {
      uint8_t* row = lane + (kWeights + tap / kTapsPerStep) * kRowBytes;
      reinterpret_cast<Weight*>(row)[tap % kTapsPerStep] =
          filters.weights[shape.weight_index(channel, tap)];  // NOLINT(bugprone-signed-char-misuse)
    }
  }
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(measure_convolution);
HWY_EXPORT(prepare_filters);
HWY_EXPORT(convolve);

ConvolutionMemory tuned::measure_convolution(const LayerShape& shape) {
  return HWY_DYNAMIC_DISPATCH(measure_convolution)(shape);
}
void tuned::prepare_filters(const Filters& filters, uint8_t* prepared) {
  HWY_DYNAMIC_DISPATCH(prepare_filters)(filters, prepared);
}
void tuned::convolve(const Convolution& job, uint8_t* scratch) {
  HWY_DYNAMIC_DISPATCH(convolve)(job, scratch);
}
}  // namespace tagalong::kernels
#endif
