#include "core/kernels/hog.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/hog_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A 32-bit lane is a position, and its halves are a pair of channels or of pixels.
using Positions = hn::CappedTag<int32_t, kHogOverrun>;
using Halves = hn::Repartition<int16_t, Positions>;

void cell_histograms(const uint8_t* pixels, int stride, int cell, const Orientations& bins,
                     int count, const Planes& out) {
  if (cell != 2 || bins.bins != 4)
    return plain::cell_histograms(pixels, stride, cell, bins, count, out);
  const Positions d;
  const Halves halves;
  const auto load = [&](const uint8_t* from) {
    return hn::PromoteTo(halves, hn::LoadU(hn::Rebind<uint8_t, Halves>(), from));
  };
  const auto store_cells = [&](auto first, auto second, int16_t* to) {
    const auto cells = hn::Add(hn::InterleaveEven(halves, first, second),
                               hn::InterleaveOdd(halves, first, second));
    hn::StoreU(cells, halves, to);
  };
  for (int position = 0; position < count; position += hn::Lanes(d)) {
    auto across = hn::Zero(halves), diagonal = across, down = across, antidiagonal = across;
    for (int y = 1; y <= 2; ++y) {
      const uint8_t* pixel = pixels + y * stride + 2 * position + 1;
      const auto gx = hn::Sub(load(pixel + 1), load(pixel - 1));
      const auto gy = hn::Sub(load(pixel + stride), load(pixel - stride));
      const auto shared = hn::Min(hn::Abs(gx), hn::Abs(gy));
      const auto opposed = hn::BroadcastSignBit(hn::Xor(gx, gy));
      across = hn::Add(across, hn::Sub(hn::Abs(gx), shared));
      down = hn::Add(down, hn::Sub(hn::Abs(gy), shared));
      diagonal = hn::Add(diagonal, hn::AndNot(opposed, shared));
      antidiagonal = hn::Add(antidiagonal, hn::And(opposed, shared));
    }
    store_cells(across, diagonal, &out.at(position, 0));
    store_cells(down, antidiagonal, &out.at(position, 2));
  }
}

// Float division truncates to the integer quotient while the dividend is far below 2^24.
void normalise_blocks(const Planes& blocks, int count, int floor, int extra_bits) {
  if (blocks.count != 2 || extra_bits != 0)
    return plain::normalise_blocks(blocks, count, floor, extra_bits);
  const Positions d;
  const Halves halves;
  const hn::RebindToFloat<Positions> floats;
  const hn::RebindToUnsigned<Halves> words;
  for (int position = 0; position < count; position += hn::Lanes(d)) {
    const auto low = hn::LoadU(halves, &blocks.at(position, 0));
    const auto high = hn::LoadU(halves, &blocks.at(position, 2));
    const auto sum = hn::Add(hn::WidenMulPairwiseAdd(d, hn::Add(low, high), hn::Set(halves, 1)),
                             hn::Set(d, floor));
    const auto gain =
        hn::ConvertTo(d, hn::Div(hn::Set(floats, 65536.0F), hn::ConvertTo(floats, sum)));
    const auto gains = hn::DupEven(hn::BitCast(words, gain));
    const auto scale = [&](auto pair) {
      return hn::BitCast(halves, hn::ShiftRight<8>(hn::Mul(hn::BitCast(words, pair), gains)));
    };
    hn::StoreU(scale(low), halves, &blocks.at(position, 0));
    hn::StoreU(scale(high), halves, &blocks.at(position, 2));
  }
}

void correlate_row(const Filter& filter, const int16_t* const* feature_rows, int count,
                   int32_t* scores) {
  const Positions d;
  const Halves halves;
  for (int position = 0; position < count; position += hn::Lanes(d)) {
    const int16_t* weights = filter.weights;
    auto sum = hn::Zero(d);
    for (int row = 0; row < filter.rows; ++row) {
      for (int plane = 0; plane < filter.planes; ++plane) {
        const int16_t* features = feature_rows[row] + plane * filter.plane_stride + 2 * position;
        HWY_UNROLL(4)
        for (int column = 0; column < filter.columns; ++column, weights += 2) {
          int32_t pair = 0;
          hwy::CopyBytes<sizeof pair>(weights, &pair);
          sum = hn::Add(sum, hn::WidenMulPairwiseAdd(d, hn::LoadU(halves, features + 2 * column),
                                                     hn::BitCast(halves, hn::Set(d, pair))));
        }
      }
    }
    hn::StoreU(sum, d, scores + position);
  }
}

void dot_products(const int16_t* features, int length, const int16_t* weights, int units,
                  int32_t* sums) {
  const Positions d;
  const Halves halves;
  for (int unit = 0; unit < units; ++unit, weights += length) {
    auto sum = hn::Zero(d);
    HWY_UNROLL(2)
    for (int i = 0; i < length; i += hn::Lanes(halves)) {
      sum = hn::Add(sum, hn::WidenMulPairwiseAdd(d, hn::LoadU(halves, features + i),
                                                 hn::LoadU(halves, weights + i)));
    }
    sums[unit] = hn::ReduceSum(d, sum);
  }
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(cell_histograms);
HWY_EXPORT(normalise_blocks);
HWY_EXPORT(correlate_row);
HWY_EXPORT(dot_products);

void tuned::cell_histograms(const uint8_t* pixels, int stride, int cell, const Orientations& bins,
                            int count, const Planes& out) {
  HWY_DYNAMIC_DISPATCH(cell_histograms)(pixels, stride, cell, bins, count, out);
}
void tuned::normalise_blocks(const Planes& blocks, int count, int floor, int extra_bits) {
  HWY_DYNAMIC_DISPATCH(normalise_blocks)(blocks, count, floor, extra_bits);
}
void tuned::correlate_row(const Filter& filter, const int16_t* const* feature_rows, int count,
                          int32_t* scores) {
  HWY_DYNAMIC_DISPATCH(correlate_row)(filter, feature_rows, count, scores);
}
void tuned::dot_products(const int16_t* features, int length, const int16_t* weights, int units,
                         int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(dot_products)(features, length, weights, units, sums);
}
}  // namespace tagalong::kernels
#endif
