#include "core/kernels/dsp.hpp"
#include "core/kernels/interpolate.hpp"

namespace tagalong::kernels::tuned {
namespace {

// A pixel and its right neighbour, as 16-bit lanes.
template <int Step>
uint32_t neighbours(const uint8_t* row, int32_t column) {
  if (Step == 2) return dsp::even_bytes(dsp::load(row + 2 * column));
  const uint32_t pair = dsp::load<uint16_t>(row + column);
  return dsp::even_bytes(pair | (pair << 8));
}

// One multiply blends both neighbours down, and a dual one blends them across.
template <int Step>
void interpolate_packed(const RowPair& rows, int32_t position, int32_t advance, int count,
                        uint8_t* out) {
  const uint8_t* const above = rows.above;
  const uint8_t* const below = rows.below;
  const uint32_t below_weight = rows.below_weight;
  const uint32_t above_weight = kFullWeight - below_weight;
  uint32_t spread = 0xFFFF;  // times w, plus the full weight, is the pair (full - w, w)
  uint32_t full = kFullWeight;
  asm("" : "+r"(spread), "+r"(full));  // keeps that one instruction
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i, position += advance) {
    const uint32_t down = neighbours<Step>(above, position >> 16) * above_weight +
                          neighbours<Step>(below, position >> 16) * below_weight;
    const uint32_t weights = interpolation_weight(position) * spread + full;
    out[i] = __smlad(down, weights, kFullWeight * kFullWeight / 2) >> (2 * kWeightBits);
  }
}

}  // namespace

void interpolate_row(const RowPair& rows, int32_t position, int32_t advance, int count,
                     uint8_t* out) {
  if (rows.step == 1) return interpolate_packed<1>(rows, position, advance, count, out);
  int done = 0;
  if (rows.step == 2) {
    // A word reaches one byte past the right neighbour, so the last column is left to plain code.
    const int32_t last_column = (position + (count - 1) * advance) >> 16;
    for (done = count; done > 0 && (position + (done - 1) * advance) >> 16 == last_column;) --done;
    interpolate_packed<2>(rows, position, advance, done, out);
  }
  plain::interpolate_row(rows, position + done * advance, advance, count - done, out + done);
}

}  // namespace tagalong::kernels::tuned
