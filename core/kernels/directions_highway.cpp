#include "core/kernels/directions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/directions_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Every plane is computed for every pixel, as a share that is clipped at zero.
void pool_band(const Band& band, int16_t* rising, int16_t* sums) {
  const hn::CappedTag<int16_t, kBandAlignment> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  using Lanes = hn::Vec<decltype(d)>;
  const auto load = [&](const uint8_t* at)
                        HWY_ATTR { return hn::PromoteTo(d, hn::LoadU(bytes, at)); };
  const int pitch = band.pitch();
  const int down = pitch + 2;
  for (int x = 0; x < band.width(); x += static_cast<int>(hn::Lanes(d))) {
    // Summing the running totals weighs the rows cell, ..., 2, 1, with no multiply.
    Lanes totals[kPooledPlanes];
    Lanes ramps[kPooledPlanes];
    for (int plane = 0; plane < kPooledPlanes; ++plane) totals[plane] = ramps[plane] = hn::Zero(d);
    const uint8_t* pixel = band.pixels + down + x + 1;
    for (int y = 0; y < band.cell; ++y, pixel += down) {
      const Lanes right = hn::Sub(load(pixel + 1), load(pixel - 1));
      const Lanes below = hn::Sub(load(pixel + down), load(pixel - down));
      const Lanes left = hn::Neg(right);
      const Lanes above = hn::Neg(below);
      const Lanes shares[] = {hn::Sub(right, hn::Abs(below)),
                              hn::Sub(left, hn::Abs(below)),
                              hn::Sub(below, hn::Abs(right)),
                              hn::Sub(above, hn::Abs(right)),
                              hn::Min(right, below),
                              hn::Min(left, above),
                              hn::Min(left, below),
                              hn::Min(right, above),
                              load(pixel)};
      for (int plane = 0; plane < kPooledPlanes; ++plane) {
        totals[plane] = hn::Add(totals[plane], hn::Max(shares[plane], hn::Zero(d)));
        ramps[plane] = hn::Add(ramps[plane], totals[plane]);
      }
    }
    const Lanes both_weights = hn::Set(d, static_cast<int16_t>(2 * band.cell));
    for (int plane = 0; plane < kPooledPlanes; ++plane) {
      const int at = plane * pitch + x;
      const Lanes falling = hn::Sub(hn::Add(ramps[plane], ramps[plane]), totals[plane]);
      hn::StoreU(hn::Add(hn::LoadU(d, rising + at), falling), d, sums + at);
      hn::StoreU(hn::Sub(hn::Mul(totals[plane], both_weights), falling), d, rising + at);
    }
  }
}

template <int Lanes>
void pool_cells(const Band& band, const int16_t* sums, int plane_size, float* out) {
  const hn::CappedTag<int32_t, Lanes> d;
  const hn::Repartition<int16_t, decltype(d)> halves;
  const hn::Rebind<float, decltype(d)> floats;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int cell = band.cell;
  const auto place = hn::And(hn::Iota(halves, 0), hn::Set(halves, static_cast<int16_t>(cell - 1)));
  const auto rising = hn::Add(hn::Add(place, place), hn::Set(halves, 1));
  const auto falling = hn::Sub(hn::Set(halves, static_cast<int16_t>(2 * cell)), rising);
  const auto pairs = [&](const int16_t* at) HWY_ATTR {
    return hn::Add(hn::WidenMulPairwiseAdd(d, hn::LoadU(halves, at), rising),
                   hn::WidenMulPairwiseAdd(d, hn::LoadU(halves, at + cell), falling));
  };
  const int pitch = band.pitch();
  for (int x = 0, cells = band.cells; x < cells; x += lanes) {
    for (int plane = 0; plane < kPooledPlanes; ++plane) {
      const int16_t* const at = sums + plane * pitch + x * cell;
      auto total = pairs(at);
      if (cell == 4) {
        const auto next = pairs(at + 2 * lanes);
        total = hn::Add(hn::ConcatEven(d, next, total), hn::ConcatOdd(d, next, total));
      }
      hn::StoreU(hn::ConvertTo(floats, total), floats, out + plane * plane_size + x);
    }
  }
}

void pool_across(const Band& band, const int16_t* sums, int plane_size, float* out) {
  PoolAcross* const form = band.cells % 16 == 0  ? pool_cells<16>
                           : band.cells % 8 == 0 ? pool_cells<8>
                                                 : pool_cells<4>;
  form(band, sums, plane_size, out);
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(pool_band);
HWY_EXPORT(pool_across);

void tuned::pool_band(const Band& band, int16_t* rising, int16_t* sums) {
  HWY_DYNAMIC_DISPATCH(pool_band)(band, rising, sums);
}

void tuned::pool_across(const Band& band, const int16_t* sums, int plane_size, float* out) {
  HWY_DYNAMIC_DISPATCH(pool_across)(band, sums, plane_size, out);
}
}  // namespace tagalong::kernels
#endif
