#include "core/kernels/dsp.hpp"
#include "core/kernels/interpolate.hpp"

namespace tagalong::kernels::tuned {
namespace {

// A column's two pixels share a word, so one multiply blends both rows across.
template <int Step>
void interpolate_packed(const RowPair& rows, int32_t position, int32_t advance, int count,
                        uint8_t* out) {
  const uint8_t* const above = rows.above;
  const ptrdiff_t down = rows.below - above;
  const uint32_t row_weights = (kFullWeight - rows.below_weight) | (rows.below_weight << 16);
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i, position += advance) {
    const uint8_t* top = above + (position >> 16) * Step;
    const uint32_t left = top[0] | (top[down] << 16);
    const uint32_t right = top[Step] | (top[down + Step] << 16);
    const uint32_t across = left * kFullWeight + (right - left) * interpolation_weight(position);
    out[i] = __smlad(across, row_weights, kFullWeight * kFullWeight / 2) >> (2 * kWeightBits);
  }
}

}  // namespace

void interpolate_row(const RowPair& rows, int32_t position, int32_t advance, int count,
                     uint8_t* out) {
  InterpolateRow* form = rows.step == 1   ? interpolate_packed<1>
                         : rows.step == 2 ? interpolate_packed<2>
                                          : plain::interpolate_row;
  form(rows, position, advance, count, out);
}

}  // namespace tagalong::kernels::tuned
