#include "core/kernels/interpolate.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/interpolate_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// One 16-byte load of a row feeds each block of four samples, and a shuffle picks their pixels.
void interpolate_row(const RowPair& rows, int32_t position, int32_t advance, int count,
                     uint8_t* out) {
  const hn::Full128<int32_t> d;
  const hn::Repartition<int16_t, decltype(d)> halves;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  const hn::Rebind<uint8_t, decltype(d)> narrow;
  const int step = static_cast<int>(rows.step);
  int done = 0;
  if (count > 0 && (step == 1 || step == 2) && advance <= 2 << 16) {
    const int last_byte = (((position + (count - 1) * advance) >> 16) + 1) * step;
    const uint8_t* const above = rows.above;
    const uint8_t* const below = rows.below;
    const auto pair = [&](auto far) {
      return hn::BitCast(halves,
                         hn::Or(hn::ShiftLeft<16>(far), hn::Sub(hn::Set(d, kFullWeight), far)));
    };
    const auto row_weights = pair(hn::Set(d, rows.below_weight));
    const auto offsets = hn::Mul(hn::Iota(d, 0), hn::Set(d, advance));
    // Indices with the top bit set select zero, which widens each pixel to 16 bits.
    const auto neighbours = hn::Set(d, static_cast<int32_t>(0x80008000U | (step << 16)));
    for (; done + 4 <= count && last_byte >= 15; done += 4, position += 4 * advance) {
      const int first_byte = HWY_MIN((position >> 16) * step, last_byte - 15);
      const auto at = hn::Add(hn::Set(d, position), offsets);
      const auto left =
          hn::Sub(hn::ShiftLeftSame(hn::ShiftRight<16>(at), step - 1), hn::Set(d, first_byte));
      const auto pick = hn::Add(hn::Or(left, hn::ShiftLeft<16>(left)), neighbours);
      const auto weights =
          pair(hn::And(hn::ShiftRight<16 - kWeightBits>(at), hn::Set(d, kFullWeight - 1)));
      const auto across = [&](const uint8_t* row) {
        const auto pixels = hn::TableLookupBytesOr0(hn::LoadU(bytes, row + first_byte), pick);
        return hn::WidenMulPairwiseAdd(d, hn::BitCast(halves, pixels), weights);
      };
      const auto both =
          hn::BitCast(halves, hn::Or(across(above), hn::ShiftLeft<16>(across(below))));
      const auto blend = hn::Add(hn::WidenMulPairwiseAdd(d, both, row_weights),
                                 hn::Set(d, kFullWeight * kFullWeight / 2));
      hn::StoreU(hn::DemoteTo(narrow, hn::ShiftRight<2 * kWeightBits>(blend)), narrow, out + done);
    }
  }
  plain::interpolate_row(rows, position, advance, count - done, out + done);
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(interpolate_row);

void tuned::interpolate_row(const RowPair& rows, int32_t position, int32_t advance, int count,
                            uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(interpolate_row)(rows, position, advance, count, out);
}
}  // namespace tagalong::kernels
#endif
